ventral_test(media ventral_media ZLIB::ZLIB)
