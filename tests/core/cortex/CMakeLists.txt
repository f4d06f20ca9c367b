find_package(nlohmann_json REQUIRED)
ventral_test(cortex ventral_test_support nlohmann_json::nlohmann_json)
