ventral_test(server ventral_server)
