version: 2
project_name: kapply

builds:
  - main: ./cmd/kapply
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # The toolchain records the version and the commit that `kapply version` prints.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .Env.COMMIT_TIME }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [LICENSE, README.md, docs/*]

checksum:
  name_template: checksums.txt

snapshot:
  version_template: '{{ trimprefix .Env.VERSION "v" }}'

changelog:
  disable: true
