FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags=-s -o /out/ ./cmd/...

FROM mambaorg/micromamba:2 AS onnx
USER root
RUN micromamba create --yes --prefix /opt/onnx --override-channels --channel conda-forge 'onnxruntime-cpp=1.24.*=*cpu*'

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates chromium \
 && echo 'export CHROMIUM_FLAGS="$CHROMIUM_FLAGS --no-sandbox"' > /etc/chromium.d/container \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 10001 sluice \
 && install --directory --owner sluice /var/cache/sluice
COPY --from=onnx /opt/onnx/lib /opt/onnx/lib
COPY --from=build /out/ /usr/local/bin/
ENV SLUICE_ONNX_RUNTIME=/opt/onnx/lib/libonnxruntime.so SLUICE_CACHE=/var/cache/sluice
USER sluice
WORKDIR /home/sluice
CMD ["worker"]
