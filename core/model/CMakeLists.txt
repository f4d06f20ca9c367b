ventral_library(model ventral_base ventral_cortex)
target_link_libraries(ventral_model PRIVATE OpenSSL::Crypto)
ventral_embed(shipped_weights.cc VENTRAL_SHIPPED_MODEL models/realtime.vmodel)
