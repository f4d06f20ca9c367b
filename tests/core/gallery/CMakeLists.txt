ventral_test(gallery ventral_gallery)
