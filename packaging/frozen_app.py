from capreview.gui.launch import main

main()
