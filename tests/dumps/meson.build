test_files += files(
)
