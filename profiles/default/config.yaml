# The workflow holds a lock of its own, which the system frees even after `kill -9`.
nolock: true
rerun-incomplete: true
# Each rule's key covers its settings, files and code.
rerun-triggers: [mtime]
scheduler: greedy
# Jobs start in this process, and a long one then takes a process of its own.
force-use-threads: true
