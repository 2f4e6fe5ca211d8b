repo:
  namespace: kirac
  api: v2.2
