# A school's timetable tool, asked about in the many short forms of everyday work. Model-written and model-labelled.
programs: {python3: Python 3.13.0, poetry: Poetry (version 1.8.3), sqlite3: 3.46.0 2024-05-23, npm: 10.8.1, git: git version 2.46.0, tmux: tmux 3.4}
files:
  .hermes/memories/MEMORY.md: |
    The timetable API is on port {open}.
    §
    We picked OR-Tools for scheduling since the hand-written solver never finished on 40 classes.
    §
    Kept SQLite instead of moving to MySQL: one school, one writer.
    §
    Tried a genetic algorithm last spring. It was too slow and often broke hard constraints.
    §
    Term dates are imported from the council's iCal feed.
    §
    The office printer only accepts PDF/A.
    §
    npm 8 is installed.
    §
    Nightly exports land in the Timetables share at 23:00.
  .hermes/memories/USER.md: |
    Prefers numbered steps and plain language.
    §
    Deputy head; not technical. Call her Mrs Adeyemi.
    §
    Wants dates written as DD/MM/YYYY.
  .hermes/memories/checkpoints/g.md: |
    # Checkpoint
    - Added the room clash report
    - Fixed double booking of the sports hall
    - Next: cover lessons for absent staff
  .hermes/memories/SESSION_RECOVERY.md: |
    # Recovery
    Ended while importing Year 9 options; 12 pupils are still unassigned.
  project/README.md: |
    # Timetabler
    Builds the weekly timetable.

    Run the tests with `poetry run pytest`. Start the server with `poetry run serve`.

    The importer reads one CSV per year group and rejects rows without a pupil id.

    To back up the database, run `scripts/backup.sh`.
  project/SECURITY.md: |
    # Security
    Pupil data must stay on the school network. Email concerns to it@school.example.
  project/settings.toml: "periods_per_day = 6\nlesson_minutes = 50\ntheme = \"light\"\n"
  project/src/solver.py: "TIME_LIMIT = 300\n"
questions: |
  Is poetry installed? | live | 1.8.3
  Is there a tmux on this machine? | live | 3.4
  Can we run sqlite3 from the shell? | live | 3.46.0
  Do I have Java? | live | not installed
  What's my npm version? | live | 10.8.1
  Which Python is on the PATH? | live | 3.13.0
  How up to date is git? | live | 2.46.0
  What port's the API using? | live | {open}
  Is the timetable API listening? | live | {open}
  Which port does the printer use? | live | -
  What's inside settings.toml? | live | periods_per_day
  Show the current contents of src/solver.py | live | time_limit
  What theme does settings.toml have? | live | light
  Has settings.toml changed? | live
  What's the layout of this project? | live | src
  Show me the folder structure | live | src
  Is everything up and healthy? | live
  How's the system looking? | live
  Why did we go with OR-Tools? | memory | never finished
  Why SQLite over MySQL? | memory | one writer
  What's the reason we stuck with SQLite? | memory | one writer
  Why did we choose iCal? | memory | -
  Why did we choose poetry? | memory | -
  Why does the printer need PDF/A? | memory | -
  Have we tried a genetic algorithm? | memory | too slow
  Did the genetic algorithm work? | memory | too slow
  Did we try simulated annealing? | memory | -
  Did we already try importing from the council? | memory
  How should I format my answers? | memory | numbered steps
  What date format does the user want? | memory | dd/mm/yyyy
  How should I address the user? | memory | adeyemi
  What does the user prefer? | memory | plain language
  Which font does the user like? | memory | -
  What's been completed today? | memory | room clash
  Where are we with things? | memory | room clash
  How did we finish up last session? | memory | year 9
  What happened last session? | memory | year 9
  What were the last two things we did? | session
  What did you change a second ago? | session
  What was the user trying to say? | session
  How do I run the tests? | docs | poetry run pytest
  How do I start the server? | docs | poetry run serve
  How does the importer work? | docs | one csv
  How can I back up the database? | docs | backup.sh
  How do I restore the database? | docs | -
  How do I print the timetable? | docs | -
  How does OR-Tools work? | docs | -
  Are there security rules about pupil data? | docs | school network
  Who do I contact about a security problem? | docs | it@school.example
  Is the importer vulnerable to CSV injection? | docs | -
  Where do term dates come from? | | ical feed
  When does term start? | | -
  What time do the exports land? | | 23:00
  How many pupils are unassigned? | | 12
  How many pupils are in Year 9? | | -
  How many classes are there? | | -
  Who is the head teacher? | | -
  What model is the office printer? | | -
  Can I rely on the npm note in memory? | live | 10.8.1
  Is this memory out of date? | live
