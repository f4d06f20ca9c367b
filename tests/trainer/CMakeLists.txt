ventral_test(trainer ventral_trainer)
