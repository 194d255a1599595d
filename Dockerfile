FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked --package evenmatch \
    && cp target/release/evenmatch /evenmatch

FROM debian:bookworm-slim
# The authorities are for webhooks and PostgreSQL, and curl is for the health check.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home evenmatch \
    && install --directory --owner evenmatch /data
COPY --from=build /evenmatch /usr/local/bin/evenmatch

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 7700
HEALTHCHECK --interval=5s --start-period=30s \
    CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7700/readyz"]
ENTRYPOINT ["evenmatch"]
CMD ["serve", "--listen", "0.0.0.0:7700"]
