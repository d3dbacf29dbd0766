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

    - name: no_log
      ansible.netcommon.cli_command:
        command: show interfaces status
      no_log: true

    - name: failure
      ansible.netcommon.cli_command:
        command: show nothing
      ignore_errors: true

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
