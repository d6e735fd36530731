sources += files(
  'categories.c',
  'category_choice.c',
  'comparison.c',
  'functions.c',
  'groups.c',
  'merge.c',
  'neighbours.c',
  'pairing.c',
  'pattern.c',
  'redaction.c',
  'selection.c',
  'short_names.c',
)

subdir('graph')
