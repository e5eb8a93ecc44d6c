from appraisal.cli import main

raise SystemExit(main())
