module reckon

go 1.26
