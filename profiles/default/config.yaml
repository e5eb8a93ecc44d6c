# The workflow holds a lock of its own, which the system frees even after `kill -9`.
nolock: true
rerun-incomplete: true
# Paths hold a hash of everything else.
rerun-triggers: [mtime]
drop-metadata: true
scheduler: greedy
