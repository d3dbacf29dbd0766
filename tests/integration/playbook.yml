- hosts: sw1
  gather_facts: false
  tasks:
    - name: ios_command
      cisco.ios.ios_command:
        commands: [show clock, show interfaces status]
      register: ios

    - name: cli_command
      ansible.netcommon.cli_command:
        command: show interfaces status
      register: cli

    - name: loop
      ansible.netcommon.cli_command:
        command: "{{ item }}"
      loop: [show clock, show interfaces status]
      register: looped

    - name: templated
      cisco.ios.ios_command:
        commands: ["show interfaces {{ 'STATUS' | lower }}"]

    - name: no_log
      ansible.netcommon.cli_command:
        command: show interfaces status
      no_log: true

    - name: failure
      ansible.netcommon.cli_command:
        command: show nothing
      ignore_errors: true
      register: failure

    - name: skipped
      cisco.ios.ios_command:
        commands: [show clock]
      when: false
      register: skipped

    - name: secret
      cisco.ios.ios_command:
        commands: [show running-config]
      register: config

    - name: secret_in_failure
      cisco.ios.ios_command:
        commands: [show running-config]
      failed_when: true
      ignore_errors: true

    - name: secret_in_debug
      ansible.builtin.debug:
        var: config

    - name: secret_in_diff
      ansible.builtin.copy:
        dest: "{{ filtered }}.cfg"
        content: "{{ config.stdout[0] }}"
      diff: true

    - name: first_poll
      ansible.builtin.set_fact:
        first_poll: "{{ cli | nterse.net.nterse(since=filtered) }}"

    - name: second_poll
      ansible.builtin.set_fact:
        second_poll: "{{ cli.stdout | replace('err-disabled', 'notconnect  ') | nterse.net.nterse(since=filtered) }}"

    - name: filter
      ansible.builtin.copy:
        dest: "{{ filtered }}"
        content: "{{ values | to_json }}"
      vars:
        values:
          ios_result: "{{ ios | nterse.net.nterse(platform=ansible_network_os) }}"
          ios_stdout: "{{ ios.stdout | nterse.net.nterse }}"
          cli_result: "{{ cli | nterse.net.nterse }}"
          errors: "{{ cli.stdout | nterse.net.nterse('show interfaces status', profile='errors') }}"
          looped: "{{ looped | nterse.net.nterse }}"
          failure: "{{ failure | nterse.net.nterse(profile='errors') | first }}"
          skipped: "{{ skipped | nterse.net.nterse | first }}"
          query: "{{ cli | nterse.net.nterse(where=['vlan=11', 'status!=connected'], fields='name') }}"
          counts: "{{ cli | nterse.net.nterse(count_by=['status']) }}"
          capped: "{{ cli | nterse.net.nterse(max_tokens=80) }}"
          redacted: "{{ config | nterse.net.nterse(redact=true) | first }}"
          exact: "{{ config | nterse.net.nterse | first }}"
          polls: ["{{ first_poll }}", "{{ second_poll }}"]
