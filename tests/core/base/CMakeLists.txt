ventral_test(base ventral_base)
