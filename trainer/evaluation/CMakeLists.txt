ventral_library(evaluation ventral_recognition ventral_media fmt::fmt OpenSSL::Crypto)
target_compile_options(ventral_evaluation PRIVATE -O1)
