services:
  ventral:
    image: ventral
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      # For the certificate, which is made at the first start. It also holds for localhost.
      VENTRAL_HOST: ${VENTRAL_HOST:-ventral}
    ports:
      - 50051:50051
      - 127.0.0.1:9464:9464
    volumes:
      - data:/var/lib/ventral
    restart: unless-stopped

volumes:
  data:
