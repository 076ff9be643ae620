add_dependencies(bench_trace aieutil)
