ventral_library(base)
