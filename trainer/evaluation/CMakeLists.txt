ventral_library(evaluation ventral_pipeline fmt::fmt OpenSSL::Crypto)
target_compile_options(ventral_evaluation PRIVATE -O1)
