# A third of the questions have no answer, though a note shares their words. Model-written and model-labelled.
programs: {"node": "v20.14.0", "curl": "curl 8.7.1 (x86_64-pc-linux-gnu)"}
files:
  .hermes/memories/MEMORY.md: |
    The appointments API runs at 127.0.0.1:{open}.
    §
    RabbitMQ was chosen over SQS because the clinic must keep data on premises.
    §
    java 11.0.2 is installed.
    §
    We tried sending reminders by WhatsApp but the templates kept being rejected.
    §
    Audit logs are retained for seven years.
    §
    The on-call rota is kept in the team wiki.
  .hermes/memories/USER.md: |
    Use ISO dates everywhere.
    §
    Prefers small pull requests with one purpose.
    §
    Is colour-blind, so avoid red and green in charts.
  .hermes/memories/checkpoints/latest.md: |
    # Checkpoint

    ## Done

    - Added the waiting list endpoint.
    - Upgraded Flyway.

    ## Decisions

    - Kotlin for new modules, since null safety catches our commonest bug.
  .hermes/memories/SESSION_RECOVERY.md: |
    # Session recovery

    We left off debugging double bookings; a unique index is written but not yet applied.
  project/README.md: |
    # Clinic

    ## Reminders

    A reminder is sent by SMS 24 hours before each appointment.

    ## Rate limiting

    Each client gets 100 requests a minute from a token bucket.
  project/SECURITY.md: |
    # Security

    Report a vulnerability to the data protection officer within one day.
  project/app.properties: |
    pool.size=20
  project/src/Main.kt: ""
questions: |
  is maven set up on this laptop? | live
  tell me the node version | live
  is the appointments API running? | live
  what does app.properties say now? | live
  is the note on java out of date? | live
  what have you just done? | session
  which one did I mean by "that table"? | session
  why'd we settle on RabbitMQ? | memory
  where were we? | memory
  what options does flyway migrate take? | docs
  how should a vulnerability be reported? | docs
  Which port does the appointments API listen on? | | {open}
  What node version is this? | | 20.14.0
  Is curl there? | | 8.7.1
  Why RabbitMQ rather than SQS? | | on premises
  What was the reason for Kotlin? | | null safety
  What date format should I use? | | ISO
  Did we ever try WhatsApp reminders? | | rejected
  Where did we leave off? | | double bookings
  What has been done today? | | waiting list
  How does rate limiting work? | | token bucket
  When is a reminder sent? | | 24 hours
  How long are audit logs retained? | | seven years
  How long are backups retained? | | -
  Why did we choose Flyway? | | -
  What port is RabbitMQ on? | | -
  Did we try sending reminders by email? | | -
  Who is on call this week? | | -
  How does the waiting list get prioritised? | | -
  Why are audit logs retained for seven years? | | -
  Which SMS provider do we use? | | -
  How does appointment cancellation work? | | -
  Which chart library does the user prefer? | | -
  Have we tried Kotlin coroutines? | | -
  Where are audit logs stored? | | -
