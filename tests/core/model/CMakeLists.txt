ventral_test(model ventral_test_support)
target_link_libraries(model_test PRIVATE OpenSSL::Crypto)
