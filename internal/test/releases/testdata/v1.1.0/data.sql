DELETE FROM reckon.installation;
DELETE FROM reckon.seal_start;
ALTER TABLE reckon.dismissals DISABLE TRIGGER USER;
ALTER TABLE reckon.import_log DISABLE TRIGGER USER;
ALTER TABLE reckon.landing DISABLE TRIGGER USER;
ALTER TABLE reckon.replays DISABLE TRIGGER USER;
ALTER TABLE reckon.rules DISABLE TRIGGER USER;
ALTER TABLE reckon.settings DISABLE TRIGGER USER;
ALTER TABLE reckon.silences DISABLE TRIGGER USER;
ALTER TABLE reckon.write_offs DISABLE TRIGGER USER;
CREATE TABLE IF NOT EXISTS reckon.archive_3 PARTITION OF reckon.archive FOR VALUES IN ('3');
CREATE TABLE IF NOT EXISTS reckon.archive_4 PARTITION OF reckon.archive FOR VALUES IN ('4');
CREATE TABLE IF NOT EXISTS reckon.archive_5 PARTITION OF reckon.archive FOR VALUES IN ('5');
CREATE TABLE IF NOT EXISTS reckon.archive_6 PARTITION OF reckon.archive FOR VALUES IN ('6');
CREATE TABLE IF NOT EXISTS reckon.archive_7 PARTITION OF reckon.archive FOR VALUES IN ('7');
COPY reckon.installation (id, created_at) FROM stdin;
50ac6709	2026-12-31 04:41:43.479433+00
\.
COPY reckon.known_servers (address) FROM stdin;
localhost:7233
\.
COPY reckon.landing (id, arrived_at, client_ts, qos, retain, stream, topic, payload, raw_topic, properties) FROM stdin;
1026	2026-12-31 04:41:44.413067+00	\N	\N	\N	plant	oven/5	\\x7b2274656d70223a3630307d	\N	\N
1027	2026-12-31 04:41:44.413578+00	\N	\N	\N	unconfigured	oven/5	\\x7b2274656d70223a3730307d	\N	\N
\.
COPY reckon.receipts (minute, messages, landed_at, stream) FROM stdin;
2026-12-31 04:41:00+00	1	2026-12-31 04:41:44.413172+00	plant
2026-12-31 04:41:00+00	1	2026-12-31 04:41:44.413679+00	unconfigured
\.
COPY reckon.streams (name, id, next_seq, last_stream_ts, next_batch, last_landed_at, created_at) FROM stdin;
plant	1	1027	1798692104395	18	2026-12-31 04:41:44.395222+00	2026-12-31 04:41:43.481399+00
\.
COPY reckon.rules (stream, version, body, applied_at, applied_by) FROM stdin;
plant	1	{"timestamping":{"mode":"client-prefer","uncapped":false,"on_violation":"adjust"},"fact_time":{"earliest":"2000-01-01T00:00:00Z","max_ahead":"5m","implausible":"arrival","unreadable":"reject"},"limits":{"max_payload":"1MiB","repeat_window":50},"routes":[{"name":"ovens","topic":"oven/{n}","quality":"q","sequence":"count","signals":{"temp":{"unit":"°C","scale":0.1,"max":1200}},"max_silence":"5m"},{"topic":"noise","ignore":"Not a measurement."},{"preset":"sparkplug","rebirth":true}]}	2026-12-31 04:41:43.481399+00	test
plant	2	{"timestamping":{"mode":"client-prefer","uncapped":false,"on_violation":"adjust"},"fact_time":{"earliest":"2000-01-01T00:00:00Z","max_ahead":"5m","implausible":"arrival","unreadable":"reject"},"limits":{"max_payload":"1MiB","repeat_window":50},"routes":[{"topic":"door"},{"name":"ovens","topic":"oven/{n}","quality":"q","sequence":"count","signals":{"temp":{"unit":"°C","scale":0.1,"max":1200}},"max_silence":"5m"},{"topic":"noise","ignore":"Not a measurement."},{"preset":"sparkplug","rebirth":true}]}	2026-12-31 04:41:43.979916+00	test
\.
COPY reckon.minutes (stream, minute, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, dead_letters, first_seq, next_seq, cold) FROM stdin;
plant	2026-12-31 04:41:00+00	1027	1025	1005	2	10	3	4	1003	2	15	7	0	1027	2
plant	2026-03-02 00:00:00+00	1	1	0	0	0	0	0	1	0	0	0	1018	1019	0
\.
COPY reckon.segments (id, stream, first_seq, next_seq, opened_at, last_archived_at, expired_at, tidied, merged) FROM stdin;
1	plant	0	1003	2026-12-31 04:41:43.500279+00	2026-12-31 04:41:43.561313+00	2026-12-31 04:41:43.629509+00	t	t
2	plant	1003	1005	2026-12-31 04:41:43.653866+00	2026-12-31 04:41:43.673247+00	2026-12-31 04:41:43.737539+00	t	t
3	plant	1005	1027	2026-12-31 04:41:43.767723+00	2026-12-31 04:41:44.409444+00	\N	f	f
\.
COPY reckon.archive (segment_id, seq, stream_ts, arrived_at, archived_at, client_ts, qos, retain, repeat, retained_repeat, topic, payload, raw_topic, hash_covers_delivery, properties, source_text) FROM stdin;
3	1005	1798692103762	2026-12-31 04:41:43.762467+00	2026-12-31 04:41:43.765423+00	\N	1	t	f	f	oven/2	\\x7b2274656d70223a3230307d	\N	t	\N	\N
3	1006	1798692103762	2026-12-31 04:41:43.762467+00	2026-12-31 04:41:43.765423+00	\N	1	t	t	t	oven/2	\\x7b2274656d70223a3230307d	\N	t	\N	\N
3	1007	1798692103762	2026-12-31 04:41:43.762467+00	2026-12-31 04:41:43.765423+00	\N	0	f	f	f	oven/\\xff	\\x00ff	\\x6f76656e2fff	t	\N	\N
3	1008	1798692103764	2026-12-31 04:41:43.764351+00	2026-12-31 04:41:43.765423+00	\N	\N	f	f	f	oven/1	\\x7b227473223a313737323434353636303030302c2274656d70223a313832302c226d6f6465223a22476cc3bc68656e222c226c6974223a747275652c2271223a22676f6f64222c22636f756e74223a317d	\N	t	\N	\N
3	1009	1798692103764	2026-12-31 04:41:43.764384+00	2026-12-31 04:41:43.765423+00	\N	\N	f	t	f	oven/1	\\x7b227473223a313737323434353636303030302c2274656d70223a313832302c226d6f6465223a22476cc3bc68656e222c226c6974223a747275652c2271223a22676f6f64222c22636f756e74223a317d	\N	t	\N	\N
3	1010	1798692103764	2026-12-31 04:41:43.764388+00	2026-12-31 04:41:43.765423+00	\N	\N	f	f	f	oven/1	\\x7b2274656d70223a39393939392c226d6f6465223a2269646c65222c22636f756e74223a357d	\N	t	\N	\N
3	1012	1798692103764	2026-12-31 04:41:43.764394+00	2026-12-31 04:41:43.765423+00	\N	\N	f	f	f	oven/1	\\x7b	\N	t	\N	\N
3	1013	1798692103796	2026-12-31 04:41:43.796511+00	2026-12-31 04:41:43.797756+00	\N	\N	f	f	f	door	\\x6f70656e	\N	t	\N	\N
3	1014	1798692103817	2026-12-31 04:41:43.817603+00	2026-12-31 04:41:43.818978+00	\N	\N	f	t	f	noise	\\x2e	\N	t	\N	\N
3	1015	1798692103836	2026-12-31 04:41:43.836181+00	2026-12-31 04:41:43.837057+00	\N	\N	f	f	f	spBv1.0/g/NDATA/n	\\x120410015007	\N	t	\N	\N
3	1016	1798692103853	2026-12-31 04:41:43.853257+00	2026-12-31 04:41:43.854236+00	\N	\N	f	f	f	spBv1.0/g/NDATA/unborn	\\x120410015007	\N	t	\N	\N
3	1017	1798692103853	2026-12-31 04:41:43.876141+00	2026-12-31 04:41:43.876141+00	1772445800000	\N	f	f	f	oven/4	\\x7b2274656d70223a3330307d	\N	t	\N	\N
3	1018	1798692103853	2026-03-02 00:00:00+00	2026-12-31 04:41:43.94734+00	\N	\N	f	t	f	noise	\\x2e	\N	t	\N	\N
3	1019	1798692104102	2026-12-31 04:41:44.102154+00	2026-12-31 04:41:44.103267+00	\N	\N	f	f	f	$erased	\\x5b457261736564206279205265636b6f6e5d	\N	t	\N	\N
3	1020	1798692104205	2026-12-31 04:41:44.205962+00	2026-12-31 04:41:44.206957+00	\N	\N	f	f	f	oven/8	\\x7b2274656d70223a3838307d	\N	t	\N	\N
3	1021	1798692104249	2026-12-31 04:41:44.249903+00	2026-12-31 04:41:44.251054+00	\N	\N	f	f	f	oven/7	\\x7b2274656d70223a3737307d	\N	t	\N	\N
3	1022	1798692104358	2026-12-31 04:41:44.358532+00	2026-12-31 04:41:44.360325+00	\N	\N	f	f	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N	t	\N	\N
3	1023	1798692104382	2026-12-31 04:41:44.382785+00	2026-12-31 04:41:44.383716+00	\N	\N	f	t	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N	t	\N	\N
3	1024	1798692104395	2026-12-31 04:41:44.39508+00	2026-12-31 04:41:44.396058+00	\N	\N	f	t	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N	t	\N	\N
3	1025	1798692104395	2026-12-31 04:41:44.402223+00	2026-12-31 04:41:44.402223+00	1772445700000	\N	f	f	f	oven/3	\\x7b2274656d70223a3930307d	\N	t	\N	\N
3	1026	1798692104395	2026-12-31 04:41:44.409444+00	2026-12-31 04:41:44.409444+00	1772442000000	\N	f	f	f	noise	\\x7b2261223a317d	\N	t	\N	2026-03-02T09:00:00Z,1
\.
COPY reckon.kept_messages (segment_id, seq, stream_ts, arrived_at, archived_at, client_ts, qos, retain, repeat, retained_repeat, topic, payload, raw_topic, hash, stream, properties, source_text) FROM stdin;
1	1	1798692103531	2026-12-31 04:41:43.531748+00	2026-12-31 04:41:43.532895+00	\N	\N	f	f	f	press	\\x31	\N	190517535	plant	\N	\N
\.
COPY reckon.extents (stream, first_seq, next_seq, segment_id, bytes, first_arrival, last_arrival, archived_at, archive_sum, archive_marks) FROM stdin;
plant	1025	1026	3	18	2026-12-31 04:41:44.402223+00	2026-12-31 04:41:44.402223+00	2026-12-31 04:41:44.402223+00	-1583319812	\\xa1a074fc
plant	1026	1027	3	34	2026-12-31 04:41:44.409444+00	2026-12-31 04:41:44.409444+00	2026-12-31 04:41:44.409444+00	845310457	\\x326269f9
\.
COPY reckon.fingerprints (stream, next_seq, snapshot, data) FROM stdin;
plant	1003	t	\\x00000000000000322849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb38008eb933dc2f1a65fb6a8ec275d4c653247000000000000000467e3b47f88ca19a5c26c618a5f515210deddfc03fdb13cbfb7b41276360564d42849be4f070c4ed7b16053c0efb38008eb933dc2f1a65fb6a8ec275d4c6532470000000000000000
plant	1004	f	\\x2849be4f070c4ed7b16053c0efb38008
plant	1005	f	\\xec386406e15def0ead341d91f23036fc
plant	1013	f	\\x742fdeccde6ceabc47609e0d6627db90742fdeccde6ceabc47609e0d6627db9076fa303579e4c618e0d97d9a03131d7deb933dc2f1a65fb622dfb24d0d9a9a83eb933dc2f1a65fb622dfb24d0d9a9a83eb933dc2f1a65fb6af155aac8942e4e1eb933dc2f1a65fb673cd81f07a9281f1eb933dc2f1a65fb6ea9ca750a094f609
plant	1014	f	\\x82fb48b95f5f76735c54a5f83ff24d1e
plant	1015	f	\\x2849be4f070c4ed7b16053c0efb38008
plant	1016	f	\\xba5036ab657b46115d512bc44363ef14
plant	1017	f	\\x10eff79bbdbd77a75d512bc44363ef14
plant	1018	f	\\x368a61fcb93c22c4003be6616ce04394
plant	1019	f	\\x2849be4f070c4ed7b16053c0efb38008
plant	1020	f	\\x9e5eb94f09b469b15467ec3302bfc66d
plant	1021	f	\\x9e5eb94f09b469b133db317d204ea394
plant	1022	f	\\xc8481168cdd97897674dc7a0ed53ab44
plant	1023	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1024	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1025	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1026	f	\\x84e7cb25a992beb3d798d751fd6eaa6d
plant	1027	f	\\x2849be4f070c4ed7ca0b885a32fc8b48
\.
COPY reckon.metadata (stream, seq, arrived_at, topic, payload) FROM stdin;
plant	0	2026-12-31 04:41:43.488349+00	spBv1.0/g/NBIRTH/n	\\x12090a0178100120035001
\.
COPY reckon.batches (stream, id, state, generation, segment_id, first_seq, next_seq, bytes, first_arrival, last_arrival, capped, cut_at, archive_sum, archive_marks, rules_version, stored, partial, dead, ignored, duplicate, facts, dead_letters, result_sum, result_marks, verdicts, written_off, lost_rows, fact_times, transformed_at, reconciled_at, discrepancy, first_id) FROM stdin;
plant	0	reconciled	0	1	0	1	29	2026-12-31 04:41:43.488349+00	2026-12-31 04:41:43.488349+00	f	2026-12-31 04:41:43.493886+00	-1634283606	\\x	1	1	0	0	0	0	1	0	448471412	\N	\\x010201b2b9cb1c0102010001020100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:41:43.517625+00	2026-12-31 04:41:43.52732+00	\N	\N
plant	2	reconciled	0	1	2	1003	6038	2026-12-31 04:41:43.555966+00	2026-12-31 04:41:43.560083+00	f	2026-12-31 04:41:43.560859+00	-81047134859	\\x	1	1	0	0	1000	0	1	0	-1412458548	\N	\\xe807080102e907b2b9cb1ce807000102e90700e90702e90700	0	0	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00")}	2026-12-31 04:41:43.58397+00	2026-12-31 04:41:43.591634+00	\N	\N
plant	8	reconciled	0	3	1015	1016	23	2026-12-31 04:41:43.836181+00	2026-12-31 04:41:43.836181+00	f	2026-12-31 04:41:43.836751+00	2132035525	\\x7f1447c5	1	1	0	0	0	0	1	0	79006476	\\x04b58b0c	\\x010201b2b9cb1c0102010001020100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:41:43.844791+00	2026-12-31 04:41:43.849533+00	\N	\N
plant	1	reconciled	0	1	1	2	6	2026-12-31 04:41:43.531748+00	2026-12-31 04:41:43.531748+00	f	2026-12-31 04:41:43.532468+00	190517535	\\x	1	0	0	1	0	0	0	1	0	\N	\\x010601b2b9cb1c0100010201040100	0	0	{}	2026-12-31 04:41:43.541882+00	2026-12-31 04:41:43.992078+00	\N	\N
plant	6	reconciled	1	3	1013	1014	8	2026-12-31 04:41:43.796511+00	2026-12-31 04:41:43.796511+00	f	2026-12-31 04:41:43.797287+00	-303596795	\\xede77b05	1	1	0	0	0	0	1	0	1761816853	\\x69033115	\\x010201b2b9cb1c0102010001040102	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:41:43.80628+00	2026-12-31 04:41:44.004792+00	\N	\N
plant	9	reconciled	0	3	1016	1017	28	2026-12-31 04:41:43.853257+00	2026-12-31 04:41:43.853257+00	f	2026-12-31 04:41:43.853913+00	1680104547	\\x64245c63	1	0	0	1	0	0	0	1	-881875578	\\xcb6fa586	\\x010601b2b9cb1c0100010201040100	0	0	{}	2026-12-31 04:41:43.865066+00	2026-12-31 04:41:44.004792+00	\N	\N
plant	5	reconciled	1	3	1005	1013	288	2026-12-31 04:41:43.762467+00	2026-12-31 04:41:43.764394+00	f	2026-12-31 04:41:43.765021+00	-475773774	\\x3ee25a3af5d90d9bc100a44ffa0e2a213ce5798ba14ce4780000000015a7b06a	1	2	1	2	0	2	6	3	-812406872	\\x986c54ad0000000034a023784b57c28700000000ef143f91a58b5b8b228fd1e0	\\x0102010a01060102010a0104010c010608b2b9cb1c01020200010601000202010002000102020001020100010202020104040201040800	1	1	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00"),["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:41:43.785101+00	2026-12-31 04:41:44.041474+00	\N	\N
plant	4	reconciled	0	2	1003	1005	24	2026-12-31 04:41:43.650496+00	2026-12-31 04:41:43.672153+00	f	2026-12-31 04:41:43.672794+00	2539350519	\\x	1	1	0	0	1	0	1	0	1076673172	\N	\N	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:41:43.684881+00	2026-12-31 04:41:44.077845+00	\N	3
plant	7	reconciled	0	3	1014	1015	6	2026-12-31 04:41:43.817603+00	2026-12-31 04:41:43.817603+00	f	2026-12-31 04:41:43.818534+00	-1782070901	\\x95c7c18b	1	0	0	0	1	0	0	0	0	\\x00000000	\\x010801b2b9cb1c0100010001040100	0	0	{}	2026-12-31 04:41:43.827051+00	2026-12-31 04:41:44.087419+00	\N	\N
plant	10	reconciled	0	3	1017	1018	18	2026-12-31 04:41:43.876141+00	2026-12-31 04:41:43.876141+00	f	2026-12-31 04:41:43.879675+00	1362198065	\\x51317e31	1	1	0	0	0	0	1	0	219487815	\\x0d151e47	\\x010201b2b9cb1c0102010001020100	0	0	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00")}	2026-12-31 04:41:43.889165+00	2026-12-31 04:41:43.894518+00	\N	\N
plant	11	reconciled	0	3	1018	1019	6	2026-03-02 00:00:00+00	2026-03-02 00:00:00+00	f	2026-12-31 04:41:43.946909+00	565838237	\\x21ba019d	1	0	0	0	1	0	0	0	0	\\x00000000	\\x01080180fd951c0100010001040100	0	0	{}	2026-12-31 04:41:43.956283+00	2026-12-31 04:41:44.087419+00	\N	\N
plant	12	reconciled	1	3	1019	1020	28	2026-12-31 04:41:44.102154+00	2026-12-31 04:41:44.102154+00	f	2026-12-31 04:41:44.102828+00	1867057987	\\x6f490b43	2	0	0	0	1	0	0	0	0	\\x00000000	\\x010801b2b9cb1c0100010001040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:41:44.11523+00	2026-12-31 04:41:44.143687+00	\N	\N
plant	13	reconciled	0	3	1020	1021	18	2026-12-31 04:41:44.205962+00	2026-12-31 04:41:44.205962+00	f	2026-12-31 04:41:44.206603+00	-1038178874	\\xc21ea5c6	2	1	0	0	0	0	1	0	27159045	\\x019e6a05	\\x010201b2b9cb1c0102010001040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:41:44.215861+00	2026-12-31 04:41:44.220657+00	\N	\N
plant	14	reconciled	0	3	1021	1022	18	2026-12-31 04:41:44.249903+00	2026-12-31 04:41:44.249903+00	f	2026-12-31 04:41:44.250675+00	-1536634271	\\xa468d261	2	1	0	0	0	0	1	0	-557560828	\\xdec44c04	\\x010201b2b9cb1c0102010001040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:41:44.260912+00	2026-12-31 04:41:44.265179+00	\N	\N
plant	15	grouped	0	3	1022	1023	30	2026-12-31 04:41:44.358532+00	2026-12-31 04:41:44.358532+00	f	2026-12-31 04:41:44.359663+00	-935582919	\\xc83c2339	2	0	1	0	0	0	1	1	-1819866301	\\x93870b43	\\x010401b2b9cb1c0102010201040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:41:44.378622+00	\N	\N	\N
plant	16	transformed	0	3	1023	1024	30	2026-12-31 04:41:44.382785+00	2026-12-31 04:41:44.382785+00	f	2026-12-31 04:41:44.383331+00	-1313854956	\\xb1b02a14	2	0	1	0	0	0	1	1	-676806893	\\xd7a8bf13	\\x010401b2b9cb1c0102010201040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:41:44.393857+00	\N	\N	\N
plant	17	cut	0	3	1024	1025	30	2026-12-31 04:41:44.39508+00	2026-12-31 04:41:44.39508+00	f	2026-12-31 04:41:44.395681+00	548954909	\\x20b8631d	\N	0	0	0	0	0	0	0	0	\N	\N	0	0	{}	\N	\N	\N	\N
\.
COPY reckon.outcome_runs (first_seq, next_seq, stream, outcome) FROM stdin;
1014	1015	plant	ignored
1016	1017	plant	dead
1018	1019	plant	ignored
1006	1007	plant	duplicate
1007	1008	plant	dead
1009	1010	plant	duplicate
1010	1011	plant	partial
1011	1012	plant	written_off
1012	1013	plant	dead
1019	1020	plant	ignored
1022	1023	plant	partial
1023	1024	plant	partial
\.
COPY reckon.signals (id, stream, device, name, type, unit, declared, created_at) FROM stdin;
2	plant	oven/1	temp	float	°C	f	2026-12-31 04:41:43.575815+00
3	plant	oven/6	temp	float	°C	f	2026-12-31 04:41:43.677964+00
4	plant	oven/2	temp	float	°C	f	2026-12-31 04:41:43.773832+00
5	plant	oven/1	mode	text	\N	f	2026-12-31 04:41:43.773832+00
6	plant	oven/1	lit	boolean	\N	f	2026-12-31 04:41:43.773832+00
7	plant	oven/4	temp	float	°C	f	2026-12-31 04:41:43.883056+00
8	plant	door	value	text	\N	f	2026-12-31 04:41:44.004792+00
10	plant	kiln	temp	float	°C	f	2026-12-31 04:41:44.210675+00
11	plant	oven/7	temp	float	°C	f	2026-12-31 04:41:44.255013+00
1	plant	g/n	x	integer	\N	f	2026-12-31 04:41:43.507081+00
12	plant	oven/5	temp	float	°C	f	2026-12-31 04:41:44.368329+00
\.
COPY reckon.facts ("time", signal_id, seq, batch_key, value, time_source, value_text, quality) FROM stdin;
2026-12-31 04:41:43.488349+00	1	0	1099511627776	1	1	\N	\N
2026-12-31 04:41:43.672153+00	3	1004	1099511627780	66	1	\N	\N
2026-03-02 10:01:00+00	2	1008	1099511627781	182	0	\N	good
2026-12-31 04:41:43.764391+00	2	1011	1099511627781	0.1	1	\N	\N
2026-12-31 04:41:43.762467+00	4	1005	1099511627781	20	1	\N	\N
2026-03-02 10:01:00+00	5	1008	1099511627781	\N	0	Glühen	good
2026-12-31 04:41:43.764388+00	5	1010	1099511627781	\N	1	idle	\N
2026-03-02 10:01:00+00	6	1008	1099511627781	1	0	\N	good
2026-12-31 04:41:43.836181+00	1	1015	1099511627784	7	1	\N	\N
2026-03-02 10:03:20+00	7	1017	1099511627786	30	0	\N	\N
2026-12-31 04:41:43.796511+00	8	1013	1099511627782	\N	1	open	\N
2026-12-31 04:41:44.205962+00	10	1020	1099511627789	88	1	\N	\N
2026-12-31 04:41:44.249903+00	11	1021	1099511627790	77	1	\N	\N
2026-12-31 04:41:44.358532+00	12	1022	1099511627791	50	1	\N	\N
2026-12-31 04:41:44.382785+00	12	1023	1099511627792	50	1	\N	\N
\.
COPY reckon.dead_letters (seq, segment_id, arrived_at, stream, device, code, reason, dismissal_id, first_device) FROM stdin;
1	1	2026-12-31 04:41:43.531748+00	plant	press	no_route	No route matches the topic "press". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	\N	\N
1007	3	2026-12-31 04:41:43.762467+00	plant	oven/\\xff	bad_text	Device oven/\\xff sent a payload that is not text; it starts with the bytes 00 ff. Set the route's format: bytes with a layout, or protobuf, cbor or msgpack. If it is text, set the route's encoding, or declare its signal as text.	\N	\N
1012	3	2026-12-31 04:41:43.764394+00	plant	oven/1	invalid_json	Device oven/1 sent a payload that is not valid JSON: a key in double quotes was expected at byte 2, where the payload ends. Mend the sender, or the route's format or encoding.	\N	\N
1016	3	2026-12-31 04:41:43.853257+00	plant	g/unborn	unknown_alias	Device g/unborn sent a value for the alias 1, which no birth in force names. The route has rebirth: true, so the node is asked for a new birth.	\N	\N
1010	3	2026-12-31 04:41:43.764388+00	plant	oven/1	out_of_range	Device oven/1 sent 99999 for "temp", which is 9999.9 once scaled, and so above its max of 1200. Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.	1	\N
1022	3	2026-12-31 04:41:44.358532+00	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	\N	\N
1023	3	2026-12-31 04:41:44.382785+00	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	\N	\N
\.
COPY reckon.problems (id, stream, device, code, reason, open, first_seq, last_seq, first_seen, last_seen, opened_at, dismissed, resolved, dismissal_id, dismissed_before, reopened) FROM stdin;
1	plant	press	no_route	No route matches the topic "press". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	1	1	1	2026-12-31 04:41:43.531748+00	2026-12-31 04:41:43.531748+00	2026-12-31 04:41:43.542685+00	0	0	\N	0	f
2	plant	oven/\\xff	bad_text	Device oven/\\xff sent a payload that is not text; it starts with the bytes 00 ff. Set the route's format: bytes with a layout, or protobuf, cbor or msgpack. If it is text, set the route's encoding, or declare its signal as text.	1	1007	1007	2026-12-31 04:41:43.762467+00	2026-12-31 04:41:43.762467+00	2026-12-31 04:41:43.786199+00	0	0	\N	0	f
3	plant	oven/1	invalid_json	Device oven/1 sent a payload that is not valid JSON: a key in double quotes was expected at byte 2, where the payload ends. Mend the sender, or the route's format or encoding.	1	1012	1012	2026-12-31 04:41:43.764394+00	2026-12-31 04:41:43.764394+00	2026-12-31 04:41:43.786199+00	0	0	\N	0	f
6	plant	g/unborn	unknown_alias	Device g/unborn sent a value for the alias 1, which no birth in force names. The route has rebirth: true, so the node is asked for a new birth.	1	1016	1016	2026-12-31 04:41:43.853257+00	2026-12-31 04:41:43.853257+00	2026-12-31 04:41:43.866046+00	0	0	\N	0	f
4	plant	oven/1	out_of_range	Device oven/1 sent 99999 for "temp", which is 9999.9 once scaled, and so above its max of 1200. Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.	0	1010	1010	2026-12-31 04:41:43.764388+00	2026-12-31 04:41:43.764388+00	2026-12-31 04:41:43.786199+00	1	0	1	1019	f
5	plant	door	no_route	No route matches the topic "door". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	0	1013	1013	2026-12-31 04:41:43.796511+00	2026-12-31 04:41:43.796511+00	2026-12-31 04:41:43.807215+00	0	1	\N	0	f
7	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	1	1022	1022	2026-12-31 04:41:44.358532+00	2026-12-31 04:41:44.358532+00	2026-12-31 04:41:44.379563+00	0	0	\N	0	f
\.
COPY reckon.gap_log (id, stream, device, kind, started_at, ended_at, missing, detail, detected_at) FROM stdin;
1	plant	\N	broker_dropped	2026-12-31 04:41:43.760505+00	2026-12-31 04:41:43.760505+00	\N	The broker dropped 3 messages.	2026-12-31 04:41:43.760107+00
2	plant	oven/1	sequence	2026-12-31 04:41:43.764351+00	2026-12-31 04:41:43.764388+00	3	The producer's counter went from 1 to 5.	2026-12-31 04:41:43.773832+00
\.
COPY reckon.counters (stream, device, value, arrived_at, skipped) FROM stdin;
plant	oven/1	5	2026-12-31 04:41:43.764388+00	0
\.
COPY reckon.rebirth_requests (stream, topic, requested_at, sent) FROM stdin;
plant	spBv1.0/g/NCMD/unborn	2026-12-31 04:41:43.858158+00	f
\.
COPY reckon.intake_leases (key, holder, counter, landed, expires_at, heard_at, qos0_at, connected) FROM stdin;
-8854849492332186234	\N	1	3	2026-12-31 04:41:43.763705+00	2026-12-31 04:41:43.758073+00	2026-12-31 04:41:43.762919+00	f
\.
COPY reckon.intake_sessions (key, stream, broker, client_id, host, pid, filters, granted, is_new, numbering, packet_id, packet_landed, shared_at) FROM stdin;
-8854849492332186234	plant	127.0.0.1:1883	reckon-plant	worker-1	1	{oven/#}	{}	f		0	0	\N
\.
COPY reckon.drop_counters (key, topic, value, steady_at, uptime, uptime_at, gap_id, gap_drops) FROM stdin;
-8854849492332186234	$SYS/broker/publish/messages/dropped	3	2026-12-31 04:41:43.760505+00	0	2026-12-31 04:41:43.760505+00	1	0
\.
COPY reckon.alerts (id, check_name, subject, stream, severity, text, next_step, since, fired_at, checked_at, resolved_at, revision, revised_at, told_items, untold_items, silenced_items, all_items_silenced, stream_silenced) FROM stdin;
1	dead_letters	plant	plant	warning	Dead letters are open.	Mend them.	2026-12-31 04:41:44.18319+00	2026-12-31 04:41:44.183245+00	2026-12-31 04:41:44.183245+00	\N	0	2026-12-31 04:41:44.183245+00	{}	{}	{}	f	f
\.
COPY reckon.deliveries (id, alert_id, revision, receiver, status, severity, text, next_step, queued_at, attempts, due_at, last_error, delivered_at) FROM stdin;
1	1	0	receiver	firing	warning	Dead letters are open.	Mend them.	2026-12-31 04:41:44.183245+00	0	2026-12-31 04:41:44.183245+00	\N	\N
\.
COPY reckon.silences (id, stream, device, starts_at, ends_at, reason, created_by, created_at, ended_by, first_device) FROM stdin;
1	plant	\N	2026-12-31 04:41:44.18319+00	2026-12-31 05:41:44.18319+00	For the record.	test	2026-12-31 04:41:44.186249+00	\N	\N
\.
COPY reckon.licenses (name, state, expires_at, text, checked_at) FROM stdin;
extension	valid	\N	It is valid.	2026-12-31 04:41:44.198987+00
\.
COPY reckon.workers (id, host, roles, started_at, seen_at, present_since, intake_problems, settings, pid) FROM stdin;
1	worker-1	{intake}	2026-12-31 04:41:44.200284+00	2026-12-31 04:41:44.200284+00	2026-12-31 04:41:44.200284+00	{"plant": "The broker is down."}	\N	0
3G6O2ACGYJ4H5BXFT6WDYECJNC	worker-2	{process}	2026-12-31 04:41:44.413847+00	2026-12-31 04:41:44.413847+00	2026-12-31 04:41:44.413847+00	\N	{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}}	21783
\.
COPY reckon.check_runs (name, finished_at) FROM stdin;
audit	2026-12-31 04:41:44.200839+00
\.
COPY reckon.audits (stream, next_seq, hole, discrepancy) FROM stdin;
plant	1019	\N	\N
\.
COPY reckon.device_slots (stream, slot, device, routes, rules_version, max_silence, first_seen, died_at, retired_at) FROM stdin;
plant	0	g/n	{542939451,542939451}	1	\N	2026-12-31 04:41:43.507081+00	\N	\N
plant	1	oven/1	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:41:43.575815+00	\N	\N
plant	2	oven/6	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:41:43.677964+00	\N	\N
plant	3	oven/2	{0,0}	1	\N	2026-12-31 04:41:43.773832+00	\N	\N
plant	4	oven/\\xff	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:41:43.773832+00	\N	\N
plant	5	g/unborn	{542939451,542939451}	1	\N	2026-12-31 04:41:43.858158+00	\N	\N
plant	6	oven/4	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:41:43.883056+00	\N	\N
plant	7	kiln	{-277182555,-59438659}	2	00:05:00	2026-12-31 04:41:44.210675+00	\N	\N
plant	8	oven/7	{-277182555,-59438659}	2	00:05:00	2026-12-31 04:41:44.255013+00	\N	\N
plant	9	oven/5	{-277182555,-59438659}	2	00:05:00	2026-12-31 04:41:44.368329+00	\N	\N
\.
COPY reckon.device_pages (stream, page, last_seen) FROM stdin;
plant	0	{"2026-12-31 04:41:43.836181+00","2026-12-31 04:41:43.764394+00","2026-12-31 04:41:43.672153+00",-infinity,"2026-12-31 04:41:43.762467+00","2026-12-31 04:41:43.853257+00","2026-12-31 04:41:43.876141+00","2026-12-31 04:41:44.205962+00","2026-12-31 04:41:44.249903+00","2026-12-31 04:41:44.382785+00",-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity}
\.
COPY reckon.device_rules (stream, version) FROM stdin;
plant	2
\.
COPY reckon.imported_runs (stream, first_seq, next_seq, imported_at) FROM stdin;
plant	1025	1026	2026-12-31 04:41:44.402223+00
plant	1026	1027	2026-12-31 04:41:44.409444+00
\.
COPY reckon.dismissals (id, stream, device, code, seq, dead_letters, first_arrival, last_arrival, reason, dismissed_by, dismissed_at, first_device) FROM stdin;
1	plant	oven/1	out_of_range	\N	1	2026-12-31 04:41:43.764388+00	2026-12-31 04:41:43.764388+00	For the record.	test	2026-12-31 04:41:43.966568+00	\N
\.
COPY reckon.replays (id, stream, selection, rules_version, reason, started_by, started_at, workflow_id, state, first_seq, next_seq, cursor_seq, expired, changes, unbalanced_batches, first_arrival, last_arrival, recount_problems, advanced_at, failure, ended_at, cancelled_by) FROM stdin;
2	plant	{"topic":"noise","partial":true}	2	For the record.	test	2026-12-31 04:41:44.069893+00		done	1003	1019	1019	1003	{"messages":3,"changed":0,"skipped":1,"before":{"stored":0,"partial":0,"dead":0,"ignored":3,"duplicate":0},"after":{"stored":0,"partial":0,"dead":0,"ignored":3,"duplicate":0},"facts":{"added":0,"removed":0,"changed":0},"mended":0,"still_dead":0,"newly_dead":0,"facts_to_dead_letters":0,"devices":[],"signals":[],"truncated":false,"samples":[]}	0	\N	\N	f	2026-12-31 04:41:44.097037+00		2026-12-31 04:41:44.100395+00	
3	plant	{"topic":"oven/+","partial":true}	2	For the record.	test	2026-12-31 04:41:44.350899+00		running	1003	1022	1003	1003	{"messages":0,"changed":0,"skipped":0,"before":{"stored":0,"partial":0,"dead":0,"ignored":0,"duplicate":0},"after":{"stored":0,"partial":0,"dead":0,"ignored":0,"duplicate":0},"facts":{"added":0,"removed":0,"changed":0},"mended":0,"still_dead":0,"newly_dead":0,"facts_to_dead_letters":0,"devices":[],"signals":[],"truncated":false,"samples":[]}	0	\N	\N	f	\N		\N	
1	plant	{"dead_letters":true}	2	For the record.	test	2026-12-31 04:41:43.986179+00		done	0	1019	1019	0	{"messages":5,"changed":1,"skipped":0,"before":{"stored":0,"partial":0,"dead":5,"ignored":0,"duplicate":0},"after":{"stored":1,"partial":0,"dead":4,"ignored":0,"duplicate":0},"facts":{"added":1,"removed":0,"changed":0},"mended":1,"still_dead":4,"newly_dead":0,"facts_to_dead_letters":0,"devices":[{"device":"door","before":{"stored":0,"partial":0,"dead":1,"ignored":0,"duplicate":0},"after":{"stored":1,"partial":0,"dead":0,"ignored":0,"duplicate":0}}],"signals":[{"device":"door","signal":"value","added":1,"removed":0,"changed":0}],"truncated":false,"samples":[{"kind":"added","seq":1013,"device":"door","subject":"value","before":"","after":"\\"open\\" at 2026-12-31T04:41:43.796511Z (arrival)"}]}	0	2026-12-31 04:41:43.796511+00	2026-12-31 04:41:43.796511+00	f	2026-12-31 04:41:44.02246+00		2026-12-31 04:41:44.027211+00	
\.
COPY reckon.resolved_dead_letters (seq, replay_id, arrived_at, resolved_at, stream, device, code, reason) FROM stdin;
1013	1	2026-12-31 04:41:43.796511+00	2026-12-31 04:41:44.004792+00	plant	door	no_route	No route matches the topic "door". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.
\.
COPY reckon.write_offs (id, stream, kind, messages, seqs, first_minute, last_minute, reason, written_off_by, written_off_at) FROM stdin;
1	plant	landing	1	\N	2026-12-31 04:41:00+00	2026-12-31 04:41:00+00	For the record.	test	2026-12-31 04:41:44.033035+00
2	plant	archive	1	{[1011,1012)}	2026-12-31 04:41:00+00	2026-12-31 04:41:00+00	For the record.	test	2026-12-31 04:41:44.041474+00
\.
COPY reckon.append_keys (stream, key, digest, first_seq, first_stream_ts, next_seq, last_stream_ts, adjusted, appended_at) FROM stdin;
plant	\\x6669727374	\\xfc03810f34664aa56134754839d167977debfc71f33d726e21d068530d3cb797	1017	0	1018	0	0	2026-12-31 04:41:43.876141+00
\.
COPY reckon.imports (stream, digest, file, messages, imported, head_digest, imported_digest, first_seq, next_seq, started_at, updated_at) FROM stdin;
plant	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	stdin	1	1	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	1025	1026	2026-12-31 04:41:44.402223+00	2026-12-31 04:41:44.402223+00
plant	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	stdin	1	1	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	1026	1027	2026-12-31 04:41:44.409444+00	2026-12-31 04:41:44.409444+00
\.
COPY reckon.settings (version, body, applied_at, applied_by) FROM stdin;
2	{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}}	2026-12-31 04:41:43.753199+00	test
1	{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}, "cold_storage": {"url": "file:///cold"}}	2026-12-31 04:41:43.642629+00	test
\.
COPY reckon.settings_seen (body, waiting) FROM stdin;
{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}, "cold_storage": {"url": "file:///tmp/wt/lead/internal/test/releases/testdata/v1.1.0/cold"}}	{}
{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}}	{}
\.
COPY reckon.witnesses (id, number, seen_at, heads) FROM stdin;
9140967055811351691	1	2026-12-31 04:41:44.418194+00	{"plant": {"next_seq": 1027, "landing_id": 1026}}
\.
COPY reckon.identity (system_identifier, timeline, table_oid) FROM stdin;
7725323750370018599	00000001	17458
\.
COPY reckon.import_log (id, stream, imported_at, imported_by, reason, file, file_sha256) FROM stdin;
1	plant	2026-12-31 04:41:44.402223+00			stdin	\\x3bd74cf0e04ce6c73477396c1316ecee4c91ba3e1eace1ff29b0113f4bda7f0a
2	plant	2026-12-31 04:41:44.409444+00			stdin	\\x382fe567e65ec601cfde433f03d947988b71ffab645c790d6d82be8755653866
\.
COPY reckon.import_parts (import_id, first_seq, next_seq, messages, first_arrival, last_arrival, first_time, last_time) FROM stdin;
1	1025	1026	1	2026-12-31 04:41:44.402223+00	2026-12-31 04:41:44.402223+00	2026-03-02 10:01:40+00	2026-03-02 10:01:40+00
2	1026	1027	1	2026-12-31 04:41:44.409444+00	2026-12-31 04:41:44.409444+00	2026-03-02 09:00:00+00	2026-03-02 09:00:00+00
\.
COPY reckon.import_rows (stream, digest, first_seq, next_seq, topic, first_client_ts, last_client_ts, fingerprints) FROM stdin;
plant	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	1026	1027	noise	1772442000000	1772442000000	\\x0000019cadc69a80d11f8d33c632d14a
\.
COPY reckon.cold_files (first_seq, next_seq, messages, bytes, last_stream_ts, checked_at, stream, sha256, next_sha256, verdicts_sha256) FROM stdin;
1003	1005	2	4819	1798692103672	2026-12-31 04:41:43.737539+00	plant	\\x5adb55658f29d130781cd61cf55a249602d1e75a1d0a4101c47b7e5d49dc3341	\N	\\x97a9994a37e1b5cd207cdfd1a70bf954da29b129fc0b7521a05f184a3ddf4343
\.
COPY reckon.cold_folders (stream, settings_version) FROM stdin;
plant	1
\.
COPY reckon.cold_faults (stream, subject, fault, since) FROM stdin;
plant	move	the disk is full	2026-12-31 04:41:43.752117+00
\.
COPY reckon.cold_verdicts (first_seq, next_seq, stream, verdicts) FROM stdin;
1003	1005	plant	\\x0108010202b2b9cb1c010001020200010401020200
\.
COPY reckon.merged_hours (first_id, last_id, first_cut, last_cut, stream, fact_times) FROM stdin;
3	4	2026-12-31 04:41:43.651332+00	2026-12-31 04:41:43.672794+00	plant	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}
\.
COPY reckon.signal_hours (signal_id, hour, stream_id, facts, usable, count, min, max, sum, first, last, first_time, last_time, area, rise, first_usable, last_usable, live_seq, last_seq, dropped, earliest, latest) FROM stdin;
5	2026-03-02 10:00:00+00	1	1	1	0	\N	\N	\N	\N	\N	\N	\N	0	0	2026-03-02 10:01:00+00	2026-03-02 10:01:00+00	1008	1008	f	("2026-03-02 10:01:00+00",1008,,Glühen,good,0)	("2026-03-02 10:01:00+00",1008,,Glühen,good,0)
6	2026-03-02 10:00:00+00	1	1	1	1	1	1	5.421010862427522e-20	1	1	2026-03-02 10:01:00+00	2026-03-02 10:01:00+00	0	0	2026-03-02 10:01:00+00	2026-03-02 10:01:00+00	1008	1008	f	("2026-03-02 10:01:00+00",1008,1,,good,0)	("2026-03-02 10:01:00+00",1008,1,,good,0)
7	2026-03-02 10:00:00+00	1	1	1	1	30	30	1.6263032587282567e-18	30	30	2026-03-02 10:03:20+00	2026-03-02 10:03:20+00	0	0	2026-03-02 10:03:20+00	2026-03-02 10:03:20+00	1017	1017	f	("2026-03-02 10:03:20+00",1017,30,,,0)	("2026-03-02 10:03:20+00",1017,30,,,0)
1	2026-12-31 04:00:00+00	1	2	2	2	1	7	4.336808689942018e-19	1	7	2026-12-31 04:41:43.488349+00	2026-12-31 04:41:43.836181+00	1.8856010502998898e-20	3.2526065174565133e-19	2026-12-31 04:41:43.488349+00	2026-12-31 04:41:43.836181+00	0	1015	f	("2026-12-31 04:41:43.488349+00",0,1,,,1)	("2026-12-31 04:41:43.836181+00",1015,7,,,1)
2	2026-12-31 04:00:00+00	1	1	1	1	0.1	0.1	5.4210108624275225e-21	0.1	0.1	2026-12-31 04:41:43.764391+00	2026-12-31 04:41:43.764391+00	0	0	2026-12-31 04:41:43.764391+00	2026-12-31 04:41:43.764391+00	1011	1011	f	("2026-12-31 04:41:43.764391+00",1011,0.1,,,1)	("2026-12-31 04:41:43.764391+00",1011,0.1,,,1)
3	2026-12-31 04:00:00+00	1	1	1	1	66	66	3.577867169202165e-18	66	66	2026-12-31 04:41:43.672153+00	2026-12-31 04:41:43.672153+00	0	0	2026-12-31 04:41:43.672153+00	2026-12-31 04:41:43.672153+00	1004	1004	f	("2026-12-31 04:41:43.672153+00",1004,66,,,1)	("2026-12-31 04:41:43.672153+00",1004,66,,,1)
4	2026-12-31 04:00:00+00	1	1	1	1	20	20	1.0842021724855044e-18	20	20	2026-12-31 04:41:43.762467+00	2026-12-31 04:41:43.762467+00	0	0	2026-12-31 04:41:43.762467+00	2026-12-31 04:41:43.762467+00	1005	1005	f	("2026-12-31 04:41:43.762467+00",1005,20,,,1)	("2026-12-31 04:41:43.762467+00",1005,20,,,1)
5	2026-12-31 04:00:00+00	1	1	1	0	\N	\N	\N	\N	\N	\N	\N	0	0	2026-12-31 04:41:43.764388+00	2026-12-31 04:41:43.764388+00	1010	1010	f	("2026-12-31 04:41:43.764388+00",1010,,idle,,1)	("2026-12-31 04:41:43.764388+00",1010,,idle,,1)
2	2026-03-02 10:00:00+00	1	2	2	2	181.5	182	1.9705374484924043e-17	181.5	182	2026-03-02 10:00:00+00	2026-03-02 10:01:00+00	5.903480829183572e-16	2.710505431213761e-20	2026-03-02 10:00:00+00	2026-03-02 10:01:00+00	1005	1008	t	("2026-03-02 10:00:00+00",1002,181.5,,,0)	("2026-03-02 10:01:00+00",1008,182,,good,0)
\.
COPY reckon.dropped_parts (signal_id, hour, stream_id, facts, usable, count, min, max, sum, first, last, first_time, last_time, area, rise, first_usable, last_usable, live_seq, last_seq, dropped, earliest, latest) FROM stdin;
2	2026-03-02 10:00:00+00	1	1	1	1	181.5	181.5	9.839134715305953e-18	181.5	181.5	2026-03-02 10:00:00+00	2026-03-02 10:00:00+00	0	0	2026-03-02 10:00:00+00	2026-03-02 10:00:00+00	\N	1002	t	("2026-03-02 10:00:00+00",1002,181.5,,,0)	("2026-03-02 10:00:00+00",1002,181.5,,,0)
\.
COPY reckon.stale_hours (signal_id, hour, noted_at, stream_id, facts) FROM stdin;
8	2026-12-31 04:00:00+00	2026-12-31 04:41:44.004792+00	1	1
5	2026-03-02 10:00:00+00	2026-12-31 04:41:44.041474+00	1	0
6	2026-03-02 10:00:00+00	2026-12-31 04:41:44.041474+00	1	0
1	2026-12-31 04:00:00+00	2026-12-31 04:41:44.041474+00	1	0
2	2026-12-31 04:00:00+00	2026-12-31 04:41:44.041474+00	1	0
4	2026-12-31 04:00:00+00	2026-12-31 04:41:44.041474+00	1	0
5	2026-12-31 04:00:00+00	2026-12-31 04:41:44.041474+00	1	0
2	2026-03-02 10:00:00+00	2026-12-31 04:41:44.041474+00	1	0
\.
COPY reckon.rollup_progress (stream, next_seq, next_batch, upgraded_at, failure, drop_failure) FROM stdin;
plant	1018	11	\N		
\.
COPY reckon.fact_drops (stream, next_seq, before, dropped_at) FROM stdin;
plant	1005	2026-12-30 04:00:00+00	2026-12-31 04:41:43.930842+00
\.
COPY reckon.settled_books (stream, before, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, cold) FROM stdin;
plant	2026-12-30 04:41:43.9429+00	0	0	0	0	0	0	0	0	0	0	0
\.
COPY reckon.book_corrections (stream, minute, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, cold) FROM stdin;
plant	2026-03-02 00:00:00+00	1	1	0	0	0	0	0	0	0	0	0
plant	2026-03-02 00:00:00+00	0	0	0	0	0	0	0	1	0	0	0
\.
COPY reckon.aliases (stream, sent_device, sent_signal, name) FROM stdin;
plant	oven/8		kiln
\.
COPY reckon.name_stamps (stream, stamp) FROM stdin;
plant	5672148886293995116
\.
COPY reckon.signal_sources (signal_id, route, noted_at, topic, route_when, route_preset) FROM stdin;
1	2566111915618493113	2026-12-31 04:41:43.507081+00	spBv1.0/g/NBIRTH/n		sparkplug
2	6974409012713916672	2026-12-31 04:41:43.575815+00	oven/1		
3	6974409012713916672	2026-12-31 04:41:43.677964+00	oven/6		
4	6974409012713916672	2026-12-31 04:41:43.773832+00	oven/2		
5	6974409012713916672	2026-12-31 04:41:43.773832+00	oven/1		
6	6974409012713916672	2026-12-31 04:41:43.773832+00	oven/1		
7	6974409012713916672	2026-12-31 04:41:43.883056+00	oven/4		
8	3981228683256650026	2026-12-31 04:41:44.004792+00	door		
10	6974409012713916672	2026-12-31 04:41:44.210675+00	oven/8		
11	6974409012713916672	2026-12-31 04:41:44.255013+00	oven/7		
12	6974409012713916672	2026-12-31 04:41:44.368329+00	oven/5		
\.
COPY reckon.shortfalls (stream, device, signal_id, kind, expected, present, since) FROM stdin;
plant	mute	0	never_spoke	0	0	2026-12-31 04:41:44.18319+00
\.
COPY reckon.coverage_cursors (stream, device) FROM stdin;
plant	oven/1
\.
COPY reckon.act_log (id, at, stream, kind, ref, name, authenticated, database_user, reason, detail) FROM stdin;
1	2026-12-31 04:41:43.481399+00	plant	apply	1	test	f	reckon		version 1 of the rules, with SHA-256 a112785b0cdf8edc6c20862839da6f64f7807e2539e6b7f5ea224782d2453a18
2	2026-12-31 04:41:43.642629+00	\N	apply	1	test	f	reckon		version 1 of the settings, with SHA-256 3b8c8a17e569831518ab9f7c9b4e958f6f202001e4ba76491da95e465ae529a0
3	2026-12-31 04:41:43.753199+00	\N	apply	2	test	f	reckon		version 2 of the settings, with SHA-256 54cbe13275219752738f8b7ec77c3b906507a1815227cc9e2f3e97c36a4f6579
4	2026-12-31 04:41:43.966568+00	plant	dismiss	1	test	f	reckon	For the record.	out_of_range of device oven/1
5	2026-12-31 04:41:43.979916+00	plant	apply	2	test	f	reckon		version 2 of the rules, with SHA-256 e3a330dcee840f87537931fd9279cd6e9cb1896cab812a9c1bcf658de28fa0e7
6	2026-12-31 04:41:43.986179+00	plant	replay	1	test	f	reckon	For the record.	replay 1 of {"dead_letters":true} by version 2 of the rules
7	2026-12-31 04:41:44.033035+00	plant	write_off	1	test	f	reckon	For the record.	write-off 1, of the kind landing
8	2026-12-31 04:41:44.041474+00	plant	write_off	2	test	f	reckon	For the record.	write-off 2, of the kind archive
9	2026-12-31 04:41:44.069893+00	plant	replay	2	test	f	reckon	For the record.	replay 2 of {"topic":"noise","partial":true} by version 2 of the rules
10	2026-12-31 04:41:44.143687+00	plant	erase	\N	test	f	reckon	For the record.	seq 1019, with 1 fact and 0 dead letters
11	2026-12-31 04:41:44.186249+00	plant	silence	1	test	f	reckon	For the record.	silence 1 from 2026-12-31T04:41:44Z to 2026-12-31T05:41:44Z
12	2026-12-31 04:41:44.203189+00	\N	token_create	\N	test	f	reckon	For the record.	token dashboard, with the role viewer
13	2026-12-31 04:41:44.223707+00	plant	rename	\N	test	f	reckon	For the record.	device "oven/8" to "kiln"
14	2026-12-31 04:41:44.350899+00	plant	replay	3	test	f	reckon	For the record.	replay 3 of {"topic":"oven/+","partial":true} by version 2 of the rules
15	2026-12-31 04:41:44.401862+00	plant	import	1		f	reckon		import 1 of stdin, with SHA-256 3bd74cf0e04ce6c73477396c1316ecee4c91ba3e1eace1ff29b0113f4bda7f0a
16	2026-12-31 04:41:44.409023+00	plant	import	2		f	reckon		import 2 of stdin, with SHA-256 382fe567e65ec601cfde433f03d947988b71ffab645c790d6d82be8755653866
\.
COPY reckon.seal_log ("position", ref, stream, kind, hashes, body, names) FROM stdin;
0	0		start	\\x02aab5a72fb266bf63e84cffe6b370ea6fa1dc28d990a27ec864ea660aa2ad24	{"kind":"start","at":"2026-12-31T04:41:43Z","installation":"50ac6709"}	\N
1	1		act	\\x4f7b5d1e2c28479f5e149d04bc55f167d8afb1a0adab66e0da7c85d344a070f7d6288cf5a87c3dd31fe6c2840fa69a6c321d1b719178b5a4ca60b2746d41d302	{"kind":"act","at":"2026-12-31T04:41:43Z","act":{"id":1,"at":"2026-12-31T04:41:43.481399Z","stream":"plant","kind":"apply","ref":1,"name":"test","database_user":"reckon","detail":"version 1 of the rules, with SHA-256 a112785b0cdf8edc6c20862839da6f64f7807e2539e6b7f5ea224782d2453a18"}}	\N
2	2	plant	names	\\x861eb882fd1057f4884b9051e925cb57a495112afd305f9bf26f7f9a4841d553	{"kind":"names","at":"2026-12-31T04:41:43Z","stream":"plant","names":[{"id":1,"sha256":"e7f8b1a1609554cf02c51999440735a20779f4d043ed18be88246c8cb6c11794"},{"id":2,"sha256":"e7a575b9237799b5d3742d3c00fe2657b73cba37b83e5ae43c9db7c13afb566b"}]}	{"1": ["g/n", "x"], "2": ["oven/1", "temp"]}
3	0	plant	rows	\\x8103b51eaa8bfdb21da2e6f69dcebec353443dcc9d15cd45cad776c82090f85a7e4ebc05c4f7cddfb1fc062366687fc330dd20f4f69b0b1739d6cef2787da4168996b84ffea0e134952a9941c77f73aa065884f869e39b219142e912e29fe0ac	{"kind":"rows","at":"2026-12-31T04:41:43Z","stream":"plant","range":{"first_seq":0,"next_seq":1003,"first_key":1099511627776,"last_key":1099511627778,"segment":1},"messages":{"499636":"1003 HSJYvbkNRArjcexovU3lqpoeKR5pAfBYLXCgQVeQ5hMCcwAJEwiQUgAAAAA"},"facts":{"492346":"1 U0nIKUBzKqP4+pSrlZu51U8qFtpyzSn7MnNhFEFseZ5PCkk3XkKTsB4Ukm8","499636":"1 jFPh7lOSpO9sP8V+AqMS6tL838BlYM7Fi+Lg6NP4Neh7cwaNAAAAAHtzBo0"}}	\N
4	1003	plant	expiry	\\x1fee445c8381470ae91fd3479fd61afe6dc8507bfa7bd0e108926991408638e9	{"kind":"expiry","at":"2026-12-31T04:41:43Z","stream":"plant","removal":{"next_seq":1003,"age":"-876000h0m0s"},"hours":[[499636,499637]]}	\N
5	2		act	\\xe799c659e620e2e65cc1227935aadf6e9fc4a7b68b66d9920cfc5f79629ef11dbc08a98af23bf29470d23e577975231b0a10bede0bec9a0d27f54ae8bd8ff8e7	{"kind":"act","at":"2026-12-31T04:41:43Z","act":{"id":2,"at":"2026-12-31T04:41:43.642629Z","kind":"apply","ref":1,"name":"test","database_user":"reckon","detail":"version 1 of the settings, with SHA-256 3b8c8a17e569831518ab9f7c9b4e958f6f202001e4ba76491da95e465ae529a0"}}	\N
6	3	plant	names	\\x7c431d9a3ff829752930d2d199f9710dbb08ab842824bd52713fac77b82c6bb8	{"kind":"names","at":"2026-12-31T04:41:43Z","stream":"plant","names":[{"id":3,"sha256":"10c64cb5c976ef8f5428a8a07a4e58cae3596cdd61ddbf5ec7df6aa0bc4f0e23"}]}	{"3": ["oven/6", "temp"]}
7	1003	plant	rows	\\xce2182a0856028f4258e2a6c2c5371113527284ff832c046a1c392aae06e777225b1b7c96780065f00f85dce7626359a617cc3983b21aa7558dfdee1e5dd32fd5f664745ebb0a50b5ff90e5607c2c5f0471e769a878c491ebe2c39d59a95b485f8fdc873e0269ef8d3eb9bd5bd01701daf1693120744f788cd5edf1d06cd595d	{"kind":"rows","at":"2026-12-31T04:41:43Z","stream":"plant","range":{"first_seq":1003,"next_seq":1005,"first_key":1099511627779,"last_key":1099511627780,"segment":2},"messages":{"499636":"2 MD78CSx1eoZSOw7f678ptzvYQJwKbJ1eHzHl7hrRgKBes5/nNq6ymQAAAAA"},"facts":{"499636":"1 IF3x5ryCDdJk0HCn10HdauucmNDVdCPhj3BUR4L3aIwvZ6xoapgpUw43BTk"}}	\N
8	1005	plant	expiry	\\xdd84943098a558b734b949eba46f92bd80ac2e09c7dbfb5192c7dbc789f28196	{"kind":"expiry","at":"2026-12-31T04:41:43Z","stream":"plant","removal":{"next_seq":1005,"age":"-876000h0m0s"},"files":[{"first_seq":1003,"next_seq":1005,"sha256":"5adb55658f29d130781cd61cf55a249602d1e75a1d0a4101c47b7e5d49dc3341"}],"hours":[[499636,499637]]}	\N
9	3		act	\\x3f08994e3907862ec4402b8f9e93ff30936377ed70ed1e7d8a8b4f04bfc8e8e4f39de45ec8d2e48e97c4a80b68cf9baf2b094136e243fe370ecf3f74b165ff1b	{"kind":"act","at":"2026-12-31T04:41:43Z","act":{"id":3,"at":"2026-12-31T04:41:43.753199Z","kind":"apply","ref":2,"name":"test","database_user":"reckon","detail":"version 2 of the settings, with SHA-256 54cbe13275219752738f8b7ec77c3b906507a1815227cc9e2f3e97c36a4f6579"}}	\N
10	1005	plant	drop	\\x5d0f9ec14361f77aedc62f32cca7b4cec2300fe091370941ceb9c3368330b2e7	{"kind":"drop","at":"2026-12-31T04:41:43Z","stream":"plant","removal":{"next_seq":1005,"before":499612,"begun":true,"age":"1d"},"hours":[[492346,499612]]}	\N
11	1005	plant	drop	\\x71a5a9436c2117331de6bd3ab99dd07d795c74ed642673d7be4d6a2408d1e89bd15d21527743c37ba61926d64cf5b5f11f3ba5d390345f41d6d7c17b36dbcc666904a2898a6ea12422e62efc37d25d0dc05a1ef7dcaae042e29ac80da96f6fac	{"kind":"drop","at":"2026-12-31T04:41:43Z","stream":"plant","removal":{"next_seq":1005,"before":499612,"age":"1d"},"hours":[[492346,499612]]}	\N
12	4		act	\\x5b5dba62dc726055e00b14e2a72264588d3c5336451a1d694f63b8cd5b54e168	{"kind":"act","at":"2026-12-31T04:41:44Z","act":{"id":4,"at":"2026-12-31T04:41:43.966568Z","stream":"plant","kind":"dismiss","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"out_of_range of device oven/1"}}	\N
13	5		act	\\x8ae09e73378803ad7e333a4cfdca742f5c50d3fb34ef69bfe58844e6f4eadefb8b6fbfa399da74d26df04d44faf1d93329cea3805b42e859b68a6c0928ef8ef7	{"kind":"act","at":"2026-12-31T04:41:44Z","act":{"id":5,"at":"2026-12-31T04:41:43.979916Z","stream":"plant","kind":"apply","ref":2,"name":"test","database_user":"reckon","detail":"version 2 of the rules, with SHA-256 e3a330dcee840f87537931fd9279cd6e9cb1896cab812a9c1bcf658de28fa0e7"}}	\N
14	6		act	\\xe46659f943ec544a8d9166f4da5a864c5e254335ace5d0bafadebf925af1d19c	{"kind":"act","at":"2026-12-31T04:41:44Z","act":{"id":6,"at":"2026-12-31T04:41:43.986179Z","stream":"plant","kind":"replay","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"replay 1 of {\\"dead_letters\\":true} by version 2 of the rules"}}	\N
15	7		act	\\x5a940ff052e408ef799be0ba81212302fb3384db21e730f890434f1d41e14113163b78e7bccca9a92b3911f079eb3fd018e138fd7622147c90252f8c0727901048b9dd9728c62f54bc834a49f9c27b6766e4394781b60afbfa4e11b2d6b1550f089645f6a84afbf46b8ca659e4079f058ffb189f78e250dc71a7063a85157c44e3bb4ffe928f9e192e42f5a25fa9f428d2a337e50acbc94476c28d4a84b77640	{"kind":"act","at":"2026-12-31T04:41:44Z","act":{"id":7,"at":"2026-12-31T04:41:44.033035Z","stream":"plant","kind":"write_off","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"write-off 1, of the kind landing"}}	\N
16	8		act	\\x23bf0fa54d10493d50ea0cda63886bf95ab51567dd0fb818eb92e5e972de0692	{"kind":"act","at":"2026-12-31T04:41:44Z","act":{"id":8,"at":"2026-12-31T04:41:44.041474Z","stream":"plant","kind":"write_off","ref":2,"name":"test","database_user":"reckon","reason":"For the record.","detail":"write-off 2, of the kind archive"}}	\N
17	9		act	\\xde6ed688b1a24a6499dd82c2a0a302bbdf6fd2a3c9894d5088917d7352fca79b5e32d4ffeb0120a58a8dd43df1dbfc19b0cfbfbdb3a8b7367c4b96059d8933bf	{"kind":"act","at":"2026-12-31T04:41:44Z","act":{"id":9,"at":"2026-12-31T04:41:44.069893Z","stream":"plant","kind":"replay","ref":2,"name":"test","database_user":"reckon","reason":"For the record.","detail":"replay 2 of {\\"topic\\":\\"noise\\",\\"partial\\":true} by version 2 of the rules"}}	\N
19	1005	plant	rows	\\x7de9610b5253a34d1b91941f9aa701aa98fefed738bed4d30e84614c4c690b23d4c760edaa77e4be0176aac534e50bd9363f6337d5beeb11a44585720edf2a3cfacd9337b4303d028872e6cc97a89e2a89fe1f231dd1725ab2677e163c4d13ca	{"kind":"rows","at":"2026-12-31T04:41:44Z","stream":"plant","range":{"first_seq":1005,"next_seq":1020,"first_key":1099511627781,"last_key":1099511627788,"segment":3},"messages":{"492336":"1 1WjxPLLelTY6s8QEX+homQAwCZBVl492jubb2tn/ULYxEdccIPFm3gAAAAA","499636":"13 ISaDSVHWf4LK0tS127xmK2us6g25LeP2zvV5d6Bk3aVmdO5VdECX5QAAAAA"},"facts":{"492346":"4 0hEUZnzKYQ63ag+DMVrGOXZEvlE/OmnxHasLHS+pTtF4E0lVYTNGtDSJgdI","499636":"6 WyLXfmUM+XXMzWnq4uwS6AGYNYdHNELKkmKoKyWvrEFC2KMwKjWFRncz7OA"}}	\N
18	9	plant	names	\\x4b74332365f9cd0eb739b5f15ef955f5f512ec076fd81f9b2fd4c60f25819427	{"kind":"names","at":"2026-12-31T04:41:44Z","stream":"plant","names":[{"id":4,"sha256":"df832ffa164544e1dc3c82921d2d2d1494be371d0340fdc94acc8c768ed7cfd7"},{"id":5,"sha256":"3a221f7fde1d15f75112f99bca79590e12410c39f7340b93723fddb33e8833f5"},{"id":6,"sha256":"3da117c9f7b6cdb099cf530862cde84c865e4abbeefffffc0889c3ce7aefab6c"},{"id":7,"sha256":"cd10a674418fa53e762a836014fa977c0a867fe5bcc21037a19499f6710f35a1"},{"id":8,"sha256":"520503964f9696e7c0be7b673c38d05bca0807d8a72dece10765cdccf45c2a05"},{"id":9,"sha256":"8119c81777f54c73a6244b03d86f7965ae404ea33bbece9ea62d3bfe95704814"}]}	{"4": ["oven/2", "temp"], "5": ["oven/1", "mode"], "6": ["oven/1", "lit"], "7": ["oven/4", "temp"], "8": ["door", "value"]}
20	10		act	\\xca5a9a9244c03934f47a588f5f4d21c0e18b6709fa2e64d6a483fbe86ca57c12	{"kind":"act","at":"2026-12-31T04:41:44Z","act":{"id":10,"at":"2026-12-31T04:41:44.143687Z","stream":"plant","kind":"erase","name":"test","database_user":"reckon","reason":"For the record.","detail":"seq 1019, with 1 fact and 0 dead letters"}}	\N
21	9	plant	names	\\x80ac246205a26b438dcf9fb6d8463aa9407cbb779251fa449a5e923301be2afa0ef5aae023ae2b9daa2e9a1239c1506d43ca315e0e610764eac64e8e66d3d2b3	{"kind":"names","at":"2026-12-31T04:41:44Z","stream":"plant","cause":10,"names":[{"id":9,"gone":true}]}	\N
22	1005	plant	rows	\\x0c6bf0c06ccbfe12e0e3d92b592e3f135e3d5018e4e0b7d983fb0a16d60f9537	{"kind":"rows","at":"2026-12-31T04:41:44Z","stream":"plant","changes":19,"cause":10,"range":{"first_seq":1005,"next_seq":1020,"first_key":1099511627781,"last_key":1099511627788,"segment":3},"messages":{"499636":"13 ruIl0BaerJCk13U3+e1pyAuvjjpg4CMIOh8bhYqjrKtY3GUZVhZVpQAAAAA"},"facts":{"499636":"5 GEe8vysBnuNwz12AfYJoNADlk/+2nnIRSHFye/WIJRB6iTMhVgJ7TGxo/F0"}}	\N
23	11		act	\\xbb0afa4f63d36facfce8e0222d545ab337a9f13a722bc972f9208794e64171a12bf4410082de3c5b6cefa383ef959edb6ad330b2f00b562539f1dcf78306a181389363cddd5130e4832acfe43a30ab8ca05faaa8c5edffe38d287ccf8612c7cb6975a5b9d198d6d7642273ee417a3674d86a7c13c334ecd7757fb95129d03391	{"kind":"act","at":"2026-12-31T04:41:44Z","act":{"id":11,"at":"2026-12-31T04:41:44.186249Z","stream":"plant","kind":"silence","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"silence 1 from 2026-12-31T04:41:44Z to 2026-12-31T05:41:44Z"}}	\N
24	12		act	\\xece003a94092afe8550864ed709bdd25c800f8c538374bd1df1116b2572a4aaa	{"kind":"act","at":"2026-12-31T04:41:44Z","act":{"id":12,"at":"2026-12-31T04:41:44.203189Z","kind":"token_create","name":"test","database_user":"reckon","reason":"For the record.","detail":"token dashboard, with the role viewer"}}	\N
25	13		act	\\x641b0f5358cceedc2d8eed504e363f2396b59ee00d925a48cc1173ef9699c1685a148e13bb01b0da1ca2f1fbcf7dee326bc795c8869df73059127a044b8ccee8	{"kind":"act","at":"2026-12-31T04:41:44Z","act":{"id":13,"at":"2026-12-31T04:41:44.223707Z","stream":"plant","kind":"rename","name":"test","database_user":"reckon","reason":"For the record.","detail":"device \\"oven/8\\" to \\"kiln\\""}}	\N
26	10	plant	names	\\x70bdda9fc1693ae6f65b4929d7a6f52e81a1426c76cabefb8535732c2c430468	{"kind":"names","at":"2026-12-31T04:41:44Z","stream":"plant","names":[{"id":10,"sha256":"e81faed4458fe3c399d715952e1f3e1184702151a41dfd2c7edcd09810f516a5"}]}	{"10": ["oven/8", "temp"]}
27	10	plant	names	\\x6619d9f8b2dfc87ac81f3aad3841e30f82eecf78ac0ffb96079d6874d146e2b5762c4e580c392065cf65f3b6948b8ec0a82f62234ff61f44a330195a805e87ac9d785200724e193dcbdd1e2d940d8bc5a646bbacaa52c626895957a1087c804d	{"kind":"names","at":"2026-12-31T04:41:44Z","stream":"plant","cause":13,"names":[{"id":10,"sha256":"b08eb150485e97bccf09ed9b9c43b48ebf514e82d65c74feacbae4c38f51e229"}]}	{"10": ["kiln", "temp"]}
28	1020	plant	rows	\\xed1bc90dafb6a8bc5a3912363c2024a244f79cb4ef627e07ad95e97fcb997ae5	{"kind":"rows","at":"2026-12-31T04:41:44Z","stream":"plant","range":{"first_seq":1020,"next_seq":1021,"first_key":1099511627789,"last_key":1099511627789,"segment":3},"messages":{"499636":"1 miDe3KDnTvgpfN4JWuTzH+ynlkUHhJEMrTsSI4w/FKExEKzyfnEVvgAAAAA"},"facts":{"499636":"1 X5epHiXBPCmhH20IQOOn9pPNtfTma6wzuSYrTOmxF2oW2Im4BsS51mR1YTE"}}	\N
29	11	plant	names	\\xe5a23024b3239a710e8b996a687e6bc7601890d0f12605c46731247e3903e8facb92d45127a0ac099e488b6d9088074a58ae97eeea962eec67f17f4123018293	{"kind":"names","at":"2026-12-31T04:41:44Z","stream":"plant","names":[{"id":11,"sha256":"f24083cc16ed1ddfd61494090a3386920ecfd03f967978a6a945ceb21f416675"}]}	{"11": ["oven/7", "temp"]}
30	1021	plant	rows	\\xf9354f129812072cabae6a7a9f9876897f8fe12c50852b78cc5c0025b05eeb6d	{"kind":"rows","at":"2026-12-31T04:41:44Z","stream":"plant","range":{"first_seq":1021,"next_seq":1022,"first_key":1099511627790,"last_key":1099511627790,"segment":3},"messages":{"499636":"1 z1BXPrBZbzpHq7io+y4DkhkvC8RjZFExXyekQEDMFHk4pqz0cL/K5wAAAAA"},"facts":{"499636":"1 5ZUkimoUvN6tx2NborM7uFOhgeoHMcs2W86ftytUDbs8QuGFVr1xURbfsLw"},"doubt":{"hours":[[499632,499656]],"text":"Batch 14 (seq 1021 to 1021) does not balance: the facts or dead letters of seq 1021 are not those that were written."}}	\N
\.
COPY reckon.seal_start (at, last_signal) FROM stdin;
2026-12-31 04:41:43.377762+00	0
\.
COPY reckon.seal_reviews (stream, first_seq, next_seq, first_key, last_key, replay_id, suspect_hours, looked_at) FROM stdin;
plant	1021	1022	1099511627790	1099511627790	\N	{}	2026-12-31 04:41:44.290068+00
\.
COPY reckon.seal_checks (stream, next_seq, failure, failed_at, from_hour, to_hour, verification) FROM stdin;
plant	0	Rows had already been changed when they were sealed. Batch 14 (seq 1021 to 1021) does not balance: the facts or dead letters of seq 1021 are not those that were written.	2026-12-31 04:41:44.341867+00	499632	499656	\N
\.
COPY reckon.first_names (id, stream, device, name) FROM stdin;
10	plant	oven/8	temp
1	plant	g/n	x
\.
COPY reckon.tokens (hash, name, role, stream, created_at, created_by, expires_at, revoked_at) FROM stdin;
\\x3c469e9d6c5875d37a43f353d4f88e61fcf812c66eee3457465a40b0da4153e0	dashboard	viewer	\N	2026-12-31 04:41:44.203189+00	test	\N	\N
\.
COPY reckon.logins (hash, name, role, stream, token, expires_at) FROM stdin;
\\xd7e83e28a04b537e64424546b14caf9b67bad2f28dabce68116e0d372319fa00	dashboard	viewer	\N	\\x3c469e9d6c5875d37a43f353d4f88e61fcf812c66eee3457465a40b0da4153e0	2026-12-31 05:41:44.204923+00
\.
COPY reckon.erasures (seq, act_id, arrived_at, facts, dead_letters, first_time, last_time, unfinished, stream) FROM stdin;
1019	10	2026-12-31 04:41:44.102154+00	1	0	2026-12-31 04:41:44.102154+00	2026-12-31 04:41:44.102154+00	f	plant
\.
COPY reckon.jobs (id, kind, stream, request, started_at, alive_until, ended_at, result, failure) FROM stdin;
II5SDI3777X6LCQR	recount	plant	all	2026-12-31 04:41:44.201211+00	2026-12-31 04:42:04.201211+00	\N	\N	
\.
SELECT setval('reckon.act_log_id_seq', 16);
SELECT setval('reckon.alerts_id_seq', 1);
SELECT setval('reckon.deliveries_id_seq', 1);
SELECT setval('reckon.dismissals_id_seq', 1);
SELECT setval('reckon.gap_log_id_seq', 2);
SELECT setval('reckon.import_log_id_seq', 2);
SELECT setval('reckon.landing_id_seq', 1027);
SELECT setval('reckon.problems_id_seq', 7);
SELECT setval('reckon.replays_id_seq', 3);
SELECT setval('reckon.signals_id_seq', 12);
SELECT setval('reckon.silences_id_seq', 1);
SELECT setval('reckon.streams_id_seq', 1);
SELECT setval('reckon.write_offs_id_seq', 2);
ALTER TABLE reckon.dismissals ENABLE TRIGGER USER;
ALTER TABLE reckon.import_log ENABLE TRIGGER USER;
ALTER TABLE reckon.landing ENABLE TRIGGER USER;
ALTER TABLE reckon.replays ENABLE TRIGGER USER;
ALTER TABLE reckon.rules ENABLE TRIGGER USER;
ALTER TABLE reckon.settings ENABLE TRIGGER USER;
ALTER TABLE reckon.silences ENABLE TRIGGER USER;
ALTER TABLE reckon.write_offs ENABLE TRIGGER USER;
