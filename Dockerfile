FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked --bin basketry \
    && install -s target/release/basketry /usr/local/bin/basketry

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin basketry \
    && install -d -o basketry -g basketry -m 700 /data
COPY --from=build /usr/local/bin/basketry /usr/local/bin/basketry

USER 10001:10001
# This address is not loopback, so the service will not start without BASKETRY_API_KEY or BASKETRY_NO_AUTH=true.
ENV BASKETRY_LISTEN=0.0.0.0:8080 BASKETRY_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:${BASKETRY_LISTEN##*:}${BASKETRY_BASE_PATH%/}/health" || exit 1
ENTRYPOINT ["basketry"]
CMD ["serve"]
