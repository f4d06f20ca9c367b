find_package(nlohmann_json REQUIRED)
ventral_test(cortex ventral_test_support nlohmann_json::nlohmann_json)

# oneDNN picks its instruction set once, at start-up. Highway's are switched within the tests.
if(CMAKE_SYSTEM_PROCESSOR MATCHES x86_64)
  foreach(set AVX512_CORE AVX2 SSE41)
    add_test(NAME cortex_${set} COMMAND cortex_test --gtest_filter=Convolution*)
    set_tests_properties(cortex_${set} PROPERTIES
      ENVIRONMENT "RC_PARAMS=seed=1;DNNL_MAX_CPU_ISA=${set}")
  endforeach()
endif()
