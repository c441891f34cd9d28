version: "2"

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions: [(io.Closer).Close]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: error-return
        - name: error-strings
        - name: exported
          arguments: [disableStutteringCheck, disableChecksOnMethods]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: unused-parameter
    staticcheck:
      checks: [all, -QF*, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022] # QF are editors' refactorings; revive has the rest
    # Imports run one way: cmd, internal, nodes and hardware, pkg/ros, msgs, the algorithms. A test may put any parts together.
    depguard:
      rules:
        nodes:
          files: ["${config-path}/nodes/**", "!$test"]
          deny:
            - {pkg: modnav/nodes/, desc: a node knows the others only through topics}
            - {pkg: modnav/hardware, desc: a node is handed its base and never sees the simulator's world}
            - {pkg: modnav/internal, desc: internal is above the nodes}
        hardware:
          files: ["${config-path}/hardware/**", "!$test"]
          deny:
            - {pkg: modnav/nodes, desc: a body knows no node}
            - {pkg: modnav/internal, desc: internal is above the hardware}
        libraries:
          files: ["${config-path}/pkg/**", "${config-path}/msgs/**", "!$test"]
          deny:
            - {pkg: modnav/nodes, desc: pkg and msgs are the lowest layer}
            - {pkg: modnav/hardware, desc: pkg and msgs are the lowest layer}
            - {pkg: modnav/internal, desc: pkg and msgs are the lowest layer}
        messages:
          files: ["${config-path}/msgs/**", "!$test"]
          deny:
            - {pkg: modnav/pkg/ros, desc: pkg/ros is above the messages}
        algorithms:
          files: ["${config-path}/pkg/**", "!${config-path}/pkg/ros/**", "!$test"]
          deny:
            - {pkg: modnav/pkg/ros, desc: the algorithms know no ROS}
            - {pkg: modnav/msgs, desc: the algorithms know no messages}
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
