ventral_program(ventral-bench-scenes bench_scenes
  ventral_enrollment ventral_evaluation ventral_learning)
add_dependencies(ventral-bench-scenes shipped_model)
