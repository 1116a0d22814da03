version: 1
no_rtl: true
warnings_as_errors: true
rules: {lane-mismatch: on, constant-size: warning, deadlock: off, unread-stream: error}
waivers: waivers.yaml
