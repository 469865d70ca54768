# A theatre's box office, asked for details that its notes leave out. Model-written and model-labelled.
programs: {go: go version go1.22.4 linux/amd64, docker: "Docker version 26.1.3, build b72abbb", sqlite3: 3.45.1 2024-01-30}
files:
  .hermes/memories/MEMORY.md: |
    The seat map server runs on port {open}.
    §
    Card payments go through Adyen.
    §
    We use Postmark for email because its bounce reports are clear.
    §
    Refunds over 200 pounds need a manager's sign-off.
    §
    Tickets are held for 12 minutes during checkout.
    §
    We never tried dynamic pricing.
    §
    We tried a queue page for the pantomime sale and it worked well.
    §
    The test database is reset every Sunday.
    §
    Releases are tagged by Owen after the matinee.
    §
    The scanner app supports Android.
    §
    The barcode library was upgraded to fix a crash.
  .hermes/memories/USER.md: |
    Prefers tabs in Go files.
    §
    Likes a summary at the top of long answers.
    §
    Has a dog.
  .hermes/memories/checkpoints/a.md: |
    ## Completed
    Wheelchair seats can now be booked online.
    ## Blocked
    Gift vouchers are waiting on the accountant.
  project/README.md: |
    # Box office
    ## Creating a show
    Run `boxctl show add --title NAME`.
    ## Seat locking
    A seat is locked with a row in the holds table, which expires by itself.
    ## Deploying to staging
    Push to the `next` branch.
  project/docs/security.md: |
    # Security
    Card numbers never reach our servers; the payment form is an iframe.
  project/go.mod: "module example.org/box\n\ngo 1.22\n"
  project/cmd/boxctl/main.go: "package main\n"
questions: |
  Is the seat map server up? | live | {open}
  Is Docker available here? | live | 26.1.3
  Which Go version is installed? | live | 1.22.4
  What version of the barcode library do we use? | live | -
  Who handles card payments? | | adyen
  Why do card payments go through Adyen? | | -
  What fee does Adyen charge for card payments? | | -
  Why do we use Postmark? | memory | bounce reports
  What do we use for email? | | postmark
  What do we use for SMS? | | -
  How much does Postmark cost? | | -
  Which refunds need sign-off? | | 200 pounds
  Which manager signs off refunds? | | -
  How long do refunds take? | | -
  How long are tickets held during checkout? | | 12 minutes
  How many tickets can be held during checkout? | | -
  How long are tickets held at the door? | | -
  Have we tried dynamic pricing? | memory | never
  Why did dynamic pricing fail? | | -
  Did we try a queue page? | memory | worked well
  Why did the queue page fail? | | -
  When is the pantomime sale? | | -
  When is the test database reset? | | sunday
  When is the production database reset? | | -
  How is the test database reset? | | -
  Where is the test database? | | -
  Who tags releases? | | owen
  How are releases numbered? | | -
  What time is the matinee? | | -
  Does the scanner app support Android? | | android
  Does the scanner app support iOS? | | -
  Which Android versions does the scanner app support? | | -
  Why was the barcode library upgraded? | memory | crash
  Which barcode library do we use? | | -
  Why was the barcode library chosen? | memory | -
  Tabs or spaces in Go files? | | tabs
  What indentation does the user prefer in Python files? | memory | -
  What is the name of the user's dog? | | -
  What got done today? | memory | wheelchair
  What is blocked? | | gift vouchers
  How do I create a show? | docs | boxctl show add
  How do I cancel a show? | docs | -
  How does seat locking work? | docs | holds table
  How do I deploy to staging? | docs | next
  How do I deploy to production? | docs | -
  Is there a security concern with card numbers? | docs | iframe
  What's the layout of this project? | live | cmd
