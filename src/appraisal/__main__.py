from appraisal.cli.main import main

raise SystemExit(main())
