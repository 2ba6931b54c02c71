# Build from the repository's root: docker build -f examples/scheduling/Dockerfile .
FROM python:3.11-slim
COPY . /src
RUN pip install --no-cache-dir /src -c /src/constraints.txt && rm -rf /src
WORKDIR /project
ENTRYPOINT ["corder"]
CMD ["refresh", "--every", "24h"]
