# From the repository's root: docker build --file docker/Dockerfile --tag ventral .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /source
COPY . .
RUN ./run package deb

FROM ${BASE}
COPY --from=build /source/build/ventral_*.deb /tmp/
# The user has a fixed number, which Kubernetes and the owners of volumes need.
RUN groupadd --system --gid 950 ventral \
    && useradd --system --uid 950 --gid 950 --home-dir /var/lib/ventral ventral \
    && apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends /tmp/ventral_*.deb ca-certificates curl \
       "$(dpkg-deb --field /tmp/ventral_*.deb Recommends | grep -o 'libavdevice[0-9]*')" \
    && rm -r /tmp/ventral_*.deb /var/lib/apt/lists/*
COPY docker/start.sh /usr/local/bin/ventral-start

USER 950:950
# Puts the default gallery in the volume.
ENV XDG_DATA_HOME=/var/lib
VOLUME /var/lib/ventral
EXPOSE 50051 9464
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:9464/readyz"]
CMD ["ventral-start"]
