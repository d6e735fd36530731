sources += files(
  'candidates.c',
  'categories.c',
  'category_choice.c',
  'function_parts.c',
  'groups.c',
  'regroup.c',
  'wait_split.c',
)
