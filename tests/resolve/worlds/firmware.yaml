# Embedded work, asked about in indirect and non-native English. Model-written and model-labelled.
programs: {cmake: cmake version 3.29.2, gcc: gcc (GCC) 13.2.0, python3: Python 3.9.19, ninja: 1.12.0, git: git version 2.39.2}
files:
  .hermes/memories/MEMORY.md: |
    We use Zephyr because FreeRTOS has no maintained driver for the radio chip.
    §
    The MQTT broker for bench tests listens on port {closed}.
    §
    cmake 3.22 is installed.
    §
    An attempt to lower the sleep current by disabling the RTC made the device miss wakeups.
    §
    The flashing rig is connected to the lab Raspberry Pi.
    §
    Board revision C has the I2C pull-ups fitted; revision B does not.
    §
    The user asked us never to force-push.
    §
    CBOR was preferred to JSON for telemetry, since each byte costs battery.
    §
    The logging library is ulog.
  .hermes/memories/USER.md: |
    The user is Wei, an electrical engineer who is new to Python.
    §
    Wei wants step-by-step explanations with examples.
    §
    Prefers hexadecimal for register values.
    §
    Working hours are 08:00 to 17:00 CST.
  .hermes/memories/checkpoints/b.md: |
    ## Completed
    Ported the humidity sensor driver. The broker now listens on port {open}.
    ## In progress
    Over-the-air update signing.
  .hermes/memories/SESSION_RECOVERY.md: |
    Interrupted: the debugger lost its connection during the watchdog investigation. Resume by reflashing board 3.
  .hermes/skills/flashing/SKILL.md: |
    ---
    name: flashing
    description: Flash firmware to a board
    ---
    To flash a board, hold BOOT and run `west flash --runner jlink`.
  project/README.md: |
    Soil probe
    ==========
    The probe wakes every ten minutes, samples moisture, and transmits over LoRa.

    Calibration
    -----------
    Calibration stores a dry and a wet reading in flash, and interpolates between them.

    The default spreading factor is 9.
  project/SECURITY.md: |
    Firmware images must be signed. The debug port must be locked on production units.
  project/prj.conf: "CONFIG_MAIN_STACK_SIZE=4096\nCONFIG_LOG=y\n"
  project/settings.toml: "[radio]\ntx_power = 14\nregion = \"EU868\"\n"
  project/drivers/humidity.c: "int humidity_init(void);\n"
questions: |
  Please check cmake exists in this computer. | live | 3.29.2
  I need ninja. It is there? | live | 1.12.0
  We have clang or no? | live | not installed
  gcc is which version? | live | 13.2.0
  Which Python is used by this machine now? | live | 3.9.19
  What is the installed cmake? | live | 3.29.2
  Which version of Zephyr we use? | live | -
  The MQTT broker is on which port? | live | {open}
  The broker is running now? | live | {open}
  What is written in prj.conf? | live | stack_size
  Which region is in settings.toml now? | live | eu868
  Tell me the current tx power. | live | 14
  Please show how the source folders are arranged. | live | drivers
  Which files does the project have? | live | prj.conf
  The system has any problem now? | live
  Please do a health check. | live
  For what reason is Zephyr used? | memory | radio chip
  Why CBOR and not JSON? | memory | battery
  I forgot the motivation for CBOR. | memory | battery
  Why is ulog the logging library? | memory | -
  Why did we choose LoRa? | memory | -
  Disabling the RTC was tried before? | memory | miss wakeups
  Is there an earlier attempt to lower sleep current? | memory | miss wakeups
  Did we try to lower the tx power? | memory | -
  Which kind of explanation is good for Wei? | memory | step-by-step
  How to show register values to the user? | memory | hexadecimal
  What are the user's working hours? | memory | 08:00
  What is the user's job? | memory | electrical engineer
  Which IDE does Wei prefer? | memory | -
  What work is finished until now? | memory | humidity
  Please list today's achievements. | memory | humidity
  How was the ending of the previous session? | memory | debugger
  From where should we continue? | memory | reflashing
  What was your previous action? | session
  Which command did you run right before? | session
  What is the real meaning of the user's request? | session
  How to flash a board? | docs | west flash
  What is the principle of calibration? | docs | interpolates
  What is the default spreading factor? | docs | 9
  How to calibrate the temperature sensor? | docs | -
  Is it dangerous to leave the debug port open? | docs | locked
  Must firmware images be signed? | | signed
  What is the security policy? | docs | signed
  Which board revision has the pull-ups? | | revision c
  What is the IP address of the Raspberry Pi? | | -
  What is the radio chip? | | -
  What is the battery capacity? | | -
  How often does the probe wake? | | ten minutes
  Memory says cmake 3.22. Can I believe it? | live | 3.29.2
  This memory entry is reliable or not? | live
