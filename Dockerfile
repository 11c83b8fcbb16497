# Confined grading for instructors on macOS and Windows: see docs/instructors.md.
FROM python:3.13-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 && rm -rf /var/lib/apt/lists/*
COPY . /tmp/tree-course
RUN pip install --no-cache-dir /tmp/tree-course && rm -rf /tmp/tree-course
WORKDIR /course
ENTRYPOINT ["treecourse"]
