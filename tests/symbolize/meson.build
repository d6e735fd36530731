test_files += files('test_cache.c')
if can_symbolize
  test_files += files('test_ranges.c')
endif
# subject.c, which this one compiles, reads its own registers.
if can_symbolize and host_machine.cpu_family() == 'x86_64'
  test_files += files('test_binaries.c')
endif
