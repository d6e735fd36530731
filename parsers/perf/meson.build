sources += files(
  'description.c',
)

subdir('data')
subdir('report')
subdir('script')
subdir('stat')
