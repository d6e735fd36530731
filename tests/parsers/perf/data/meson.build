test_files += files('test_through_perf.c')
if can_symbolize
  test_files += files('test_recorded.c', 'test_records.c', 'test_tracepoints.c')
endif
