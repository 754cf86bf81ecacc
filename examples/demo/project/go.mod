module tab

go 1.27
