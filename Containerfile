# The wheel on Python's own image: see docs/install.md.
FROM python:3.13-slim
COPY *.whl /tmp/
RUN pip install --no-cache-dir /tmp/*.whl && rm /tmp/*.whl \
 && useradd --create-home hushpage \
 && install --directory --owner hushpage /models
USER hushpage
ENV HF_HOME=/models
VOLUME /models
WORKDIR /data
ENTRYPOINT ["hushpage"]
