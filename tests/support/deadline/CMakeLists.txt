add_library(ventral_test_deadline OBJECT deadline.cc)
target_link_libraries(ventral_test_deadline PRIVATE ventral_options GTest::gtest)
