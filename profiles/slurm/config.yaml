# Add your site's `slurm_account` and `slurm_partition` with --default-resources.
executor: slurm
jobs: 50
latency-wait: 60
# Each job costs half a minute, so shards are long.
config: [cluster=true]
