//! The workloads of `crownhead bench`, with `criterion`'s statistics.

use criterion::{Criterion, SamplingMode, Throughput};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for mut workload in crownhead::workloads::all() {
        let (group, detail) = workload.name.split_once('/').expect("a name has a group");
        let mut group = criterion.benchmark_group(group);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements((workload.run)()));
        group.bench_function(detail, |bencher| bencher.iter(&mut workload.run));
    }
    criterion.final_summary();
}
