test_files += files(
  'test_tree.c',
  'test_tree_rows.c',
)
