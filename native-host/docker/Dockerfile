# Gannet's server. Build it from the project's root: docker compose up -d --build

FROM rust:1.95-bookworm AS build
WORKDIR /gannet
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/gannet/target ./build.sh

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates chromium curl fonts-liberation fonts-noto-cjk fonts-noto-color-emoji novnc tini x11vnc xvfb \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 gannet \
    && install --directory --mode 1777 /tmp/.X11-unix
COPY native-host/docker/chromium-flags /etc/chromium.d/gannet
COPY --from=build /gannet/dist/gannet /usr/local/bin/gannet

USER 1000
ENV HOME=/home/gannet
WORKDIR /home/gannet
EXPOSE 8000 6080
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8000/health"]
ENTRYPOINT ["tini", "--", "gannet", "serve", "--bind", "0.0.0.0"]
