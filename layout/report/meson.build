sources += files(
  'call_path.c',
  'chapter.c',
  'charts.c',
  'contents.c',
  'document.c',
  'findings.c',
  'listing.c',
  'neighbours.c',
  'provenance.c',
  'rankings.c',
  'report.c',
  'summary.c',
)
