version: 1
no_rtl: true
passes: [common]
profiles: [oxfuse]
