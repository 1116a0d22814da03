version: 1
no_rtl: true
folding: folding.json
